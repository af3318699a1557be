import { plainText } from "./plain-text.js";
import { splitSections } from "./sections.js";

const LONGEST = 80;

/** The title in a text's front matter, or else its first heading if no other is as high. */
export function documentTitle(text: string): string | undefined {
  const sections = splitSections(text);
  const front = sections.find(({ id }) => id === "front-matter")?.body ?? "";
  const field = (name: string): string | undefined =>
    new RegExp(`^${name}: *["']?(.{1,200}?)["']?\\s*$`, "m").exec(front)?.[1];
  const [first, ...rest] = sections.filter(({ level }) => level > 0);
  const heads = first && (first.level === 1 || rest.every(({ level }) => level > first.level));
  const title = field("title") ?? (heads ? first.title : field("name"));
  return title && shortTitle(title);
}

/** A text's first sentence, cut between words where it is too long for a title. */
export function shortTitle(text: string): string {
  const line = text
    .replace(/^\ufeff?---\r?\n[\s\S]{0,5000}?\n---/, "")
    .trim()
    .split(/[\r\n]|(?<=\p{Ll}{3})\. /u, 1)[0];
  const words = plainText(line ?? "").replace(/\s+/g, " ");
  return words.length > LONGEST ? `${words.slice(0, LONGEST).replace(/\s\S*$/, "")}…` : words;
}
