import { readLines } from "./lines.js";

const TOGGLE = /^( *)- (#{1,6} .*\s*)$/s;

/** Notion saves a toggle heading as a list item, with its section indented under it. This makes each a plain section. */
export function openToggles(text: string): string {
  if (!/^- #{1,6} /m.test(text)) return text;
  const bodies: number[] = [];
  return readLines(text)
    .map(({ raw, kind }) => {
      const indent = raw.search(/[^ ]|$/);
      while (raw.trim() && indent < (bodies.at(-1) ?? 0) - 2) bodies.pop();
      const outdent = bodies.at(-1) ?? 0;
      const [, , heading] = (kind === "item" && indent <= outdent && TOGGLE.exec(raw)) || [];
      if (heading) bodies.push(indent + 4);
      return heading ?? raw.slice(Math.min(indent, outdent));
    })
    .join("");
}
