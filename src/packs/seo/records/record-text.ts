// A record's readable form is Markdown that a person may edit, so what is written here can be read back.
import { splitSections } from "../../../document/sections.js";
import { QuorateError } from "../../../errors.js";

/** Text from outside, on one line and with no live markup. */
export function escaped(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .replace(/[\\`*[\]<>|~]|&(?=#?\w{1,32};)|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
}

/** An address stays unescaped, so that the guards know it when the writer cites it. */
export function address(url: string): string {
  return url.replace(/[\\`|<>[\]\p{Cc}]/gu, encodeURIComponent);
}

export function fields(values: Record<string, string | number>): string {
  return Object.entries(values)
    .filter(([, value]) => value !== "")
    .map(([label, value]) => `- **${label}:** ${escaped(String(value))}`)
    .join("\n");
}

/** Empty without items. */
export function listSection(title: string, items: readonly string[]): string {
  return items.length === 0 ? "" : `## ${title}\n\n${items.map((item) => `- ${escaped(item)}`).join("\n")}`;
}

/** The cells are already escaped. */
export function tableSection(title: string, header: string[], rows: (string | number)[][]): string {
  const lines = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  return `## ${title}\n\n${lines.join("\n")}`;
}

export function page(...blocks: string[]): string {
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

export interface RecordReader {
  field(label: string): string;
  list(title: string): string[];
  /** Rows by lower-case column name. */
  table(title: string): Record<string, string | undefined>[];
  /** A cell that must be one of a few words. */
  oneOf<T extends string>(cell: string | undefined, choices: readonly T[]): T;
}

/** Throws unless the text has the title that this kind of record writes. */
export function readRecord(text: string, title: string): RecordReader {
  const sections = splitSections(text);
  const top = sections.find((section) => section.level === 1);
  if (!top?.title.toLowerCase().startsWith(`${title.toLowerCase()}:`)) {
    throw new QuorateError("invalid_input", `Expected a file that an earlier run wrote, titled "${title}: …".`);
  }
  const plain = (cell: string): string => cell.replace(/\\([^\w\s]|_)/g, "$1").trim();
  const linesOf = (heading: string, kind: string): string[] =>
    (sections.find((section) => section.title.toLowerCase() === heading.toLowerCase())?.lines ?? [])
      .filter((line) => line.kind === kind)
      .map((line) => line.text);
  return {
    field(label) {
      const start = `**${label}:**`;
      const line = top.lines.find((each) => each.text.includes(start))?.text ?? start;
      return plain(line.slice(line.indexOf(start) + start.length));
    },
    list: (heading) => linesOf(heading, "item").map((line) => plain(line.replace(/^\S+/, ""))),
    table(heading) {
      const [header = [], ...rows] = linesOf(heading, "row").map((line) =>
        line
          .split(/(?<!\\)\|/)
          .slice(1)
          .map(plain),
      );
      return rows.map((cells) => Object.fromEntries(header.map((name, at) => [name.toLowerCase(), cells[at]])));
    },
    oneOf(cell, choices) {
      const choice = choices.find((each) => each === cell?.toLowerCase());
      if (choice) return choice;
      throw new QuorateError("invalid_input", `${title}: "${cell ?? ""}" should be one of ${choices.join(", ")}.`);
    },
  };
}
