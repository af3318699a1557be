import { parseDocument, stringify } from "yaml";
import { readLines } from "./lines.js";
import { lineEndOf } from "./patch.js";
import { plainText } from "./plain-text.js";
import { slug, splitSections } from "./sections.js";

type Field = "slug" | "description" | "date";

const LONGEST_DESCRIPTION = 160;
const TOML = /^(\ufeff?\+\+\+\r?\n)([\s\S]*?\n)??(\+\+\+(?:\r?\n|$))/;
/** A byline, a date or a picture's credit. */
const CREDIT =
  /^(?:(?:[Ww]ritten |[Pp]hoto |[Ii]mage )?[Bb]y \p{Lu}|(?:Last updated|Updated|Published|Posted)\b.{0,20}\d|(?:Author|Date|Photo|Image|Source): ).{0,80}$/u;

/** Adds those of `fields` that the front matter lacks, from the document's own words. What it has stays as written. */
export function withPublicationFields(text: string, fields: readonly Field[], now: Date): string {
  const toml = TOML.exec(text);
  return toml ? withTomlFields(text, toml, fields, now) : withYamlFields(text, fields, now);
}

function withYamlFields(text: string, fields: readonly Field[], now: Date): string {
  const front = readLines(text).filter(({ kind }) => kind === "front");
  const inner = front.slice(1, -1).map(({ raw }) => raw);
  const given = parseDocument(inner.join(""));
  const values = valuesOf(text, given.get("title")?.toString(), now);
  const missing = fields.filter((name) => !given.get(name) && values[name]);
  if (missing.length === 0) return text;

  const end = lineEndOf(text);
  const added = stringify(Object.fromEntries(missing.map((name) => [name, values[name]])), { lineWidth: 0 });
  const kept = inner.filter((line) => !missing.some((name) => line.startsWith(`${name}:`))).join("");
  const rest = text.slice(front.reduce((length, { raw }) => length + raw.length, 0));
  const [open = `---${end}`, close = `---${end}${end}`] = [front[0]?.raw, front.at(-1)?.raw];
  return open + kept + added.replaceAll("\n", end) + close + rest;
}

/** The new fields go first, since any that follow a `[table]` line belong to that table. */
function withTomlFields(
  text: string,
  [whole, open, inner = "", close]: RegExpExecArray,
  fields: readonly Field[],
  now: Date,
): string {
  const rest = text.slice(whole.length);
  const values = valuesOf(rest, /^title *= *["'](.+)["']/m.exec(inner)?.[1], now);
  const kept = inner.replace(new RegExp(String.raw`^(?:${fields.join("|")}) *= *(?:""|'') *\r?\n`, "gm"), "");
  const added = fields
    .filter((name) => values[name] && !new RegExp(`^ *${name} *=`, "m").test(kept))
    .map((name) => `${name} = ${name === "date" ? values[name] : JSON.stringify(values[name])}${lineEndOf(text)}`);
  return open + added.join("") + kept + close + rest;
}

function valuesOf(text: string, title: string | undefined, now: Date): Record<Field, string> {
  return {
    slug: slug(title ?? splitSections(text).find(({ level }) => level > 0)?.title ?? ""),
    description: shortened(openingOf(text)),
    date: now.toISOString().slice(0, 10),
  };
}

/** The first paragraph that holds a sentence, or failing that any words. */
function openingOf(text: string): string {
  const paragraphs: string[][] = [];
  let current: string[] | undefined;
  for (const { kind, starts, text: line } of readLines(text)) {
    if (kind !== "prose" || starts) current = undefined;
    if (kind === "prose" && starts) {
      current = [];
      paragraphs.push(current);
    }
    current?.push(line.replace(/^(?:> ?)+/, ""));
  }
  const texts = paragraphs
    .map((lines) => plainText(lines.join(" ")).replace(/\s+/g, " "))
    .filter((each) => /\p{L}/u.test(each) && !CREDIT.test(each));
  return texts.find((each) => /[.!?。！？]["”)]?(?: |$)/.test(each)) ?? texts[0] ?? "";
}

function shortened(text: string): string {
  if (text.length <= LONGEST_DESCRIPTION) return text;
  const start = text.slice(0, LONGEST_DESCRIPTION);
  return /^.+[.!?](?= )/.exec(start)?.[0] ?? `${start.replace(/\s+\S*$/, "").slice(0, LONGEST_DESCRIPTION - 1)}…`;
}
