import { parseDocument, stringify } from "yaml";
import { lineEndOf } from "./patch.js";
import { plainText } from "./plain-text.js";
import { slug, splitSections } from "./sections.js";

const LONGEST_DESCRIPTION = 160;

/** Adds those of `fields` that the front matter lacks, from the document's own words. What it has stays as written. */
export function withPublicationFields(
  text: string,
  fields: readonly ("slug" | "description" | "date")[],
  now: Date,
): string {
  const sections = splitSections(text);
  const front = sections.find(({ id }) => id === "front-matter")?.lines ?? [];
  const inner = front.slice(1, -1).map(({ raw }) => raw);
  const given = parseDocument(inner.join(""));
  const opening = sections.flatMap(({ lines }) => lines).find(({ kind }) => kind === "prose");
  const values = {
    slug: slug(String(given.get("title") ?? sections.find(({ level }) => level > 0)?.title ?? "")),
    description: shortened(plainText(opening?.text ?? "")),
    date: now.toISOString().slice(0, 10),
  };
  const missing = fields.filter((name) => !given.get(name) && values[name]);
  // Front matter in another language than YAML is left alone.
  if (missing.length === 0 || front[0]?.text.startsWith("+")) return text;

  const end = lineEndOf(text);
  const added = stringify(Object.fromEntries(missing.map((name) => [name, values[name]])), { lineWidth: 0 });
  const kept = inner.filter((line) => !missing.some((name) => line.startsWith(`${name}:`))).join("");
  const rest = text.slice(front.reduce((length, { raw }) => length + raw.length, 0));
  const [open = `---${end}`, close = `---${end}${end}`] = [front[0]?.raw, front.at(-1)?.raw];
  return open + kept + added.replaceAll("\n", end) + close + rest;
}

function shortened(text: string): string {
  if (text.length <= LONGEST_DESCRIPTION) return text;
  const start = text.slice(0, LONGEST_DESCRIPTION);
  return /^.+[.!?](?= )/.exec(start)?.[0] ?? `${start.replace(/\s+\S*$/, "").slice(0, LONGEST_DESCRIPTION - 1)}…`;
}
