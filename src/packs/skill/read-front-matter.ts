import { isMap, isNode, isScalar, LineCounter, parseDocument } from "yaml";
import type { Section } from "../../document/sections.js";
import { messageOf } from "../../errors.js";

export interface Field {
  value: unknown;
  line: number;
  /** Where its value stands in the main file. */
  range?: [number, number];
}

export interface FrontMatter {
  present: boolean;
  fields: Map<string, Field>;
  error?: { line: number; message: string };
}

const LONGEST = 64_000;
const known = new WeakMap<readonly Section[], FrontMatter>();

export function readFrontMatter(sections: readonly Section[]): FrontMatter {
  const front = known.get(sections) ?? read(sections[0]);
  known.set(sections, front);
  return front;
}

function read(section: Section | undefined): FrontMatter {
  const fields = new Map<string, Field>();
  if (section?.id !== "front-matter") return { present: false, fields };
  const failed = (message: string, line = 1): FrontMatter => ({ present: true, fields, error: { line, message } });
  const offset = section.lines[0]?.raw.length ?? 0;
  const yaml = section.body.slice(offset, section.body.length - (section.lines.at(-1)?.raw.length ?? 0));
  if (yaml.length > LONGEST) return failed(`it is longer than ${LONGEST} characters`);
  const lineCounter = new LineCounter();
  const lineAt = (position: number): number => lineCounter.linePos(position).line + 1;
  try {
    // Each replacement keeps the length, and so the ranges.
    const document = parseDocument(yaml.replace(/\r(?!\n)/g, "\n").replaceAll("\u00a0", " "), {
      lineCounter,
      prettyErrors: false,
    });
    const [error] = document.errors;
    if (error) return failed(error.message, lineAt(error.pos[0]));
    if (!isMap(document.contents)) return failed("it is not a list of fields");
    for (const { key, value } of document.contents.items) {
      if (!isScalar(key)) continue;
      const range = isNode(value) ? value.range : undefined;
      fields.set(String(key.value), {
        value: isNode(value) ? value.toJS(document, { maxAliasCount: 20 }) : null,
        line: lineAt(key.range[0]),
        range: range ? [offset + range[0], offset + range[1]] : undefined,
      });
    }
    return { present: true, fields };
  } catch (error) {
    return failed(messageOf(error));
  }
}
