import { QuorateError } from "../errors.js";
import { isBinary } from "./decode.js";
import { LIMITS, tooDeep, tooLarge } from "./limits.js";

/** Refuses a document that is empty, is not text, or is past a limit. */
export function checkText(text: string, name: string): void {
  if (Buffer.byteLength(text) > LIMITS.textBytes) throw tooLarge(name, LIMITS.textBytes);
  if (!/[^\s\u200b]/.test(text)) throw new QuorateError("invalid_input", `${name} is empty: it holds no text.`);
  if (isBinary(text)) throw new QuorateError("invalid_input", `${name} is binary data, not text.`);
  checkNesting(text, name);
}

/** Markdown nests by markers in a row, by indented list items, and by brackets. */
export function checkNesting(text: string, name: string): void {
  const marker = /[ \t]{0,4}(?:>|(?:[-*+]|\d{1,9}[.)])[ \t])/y;
  const indents: number[] = [];
  for (const line of text.split(/[\r\n]/)) {
    const content = line.trimStart();
    if (content === "" || /^[-*_ \t]+$/.test(content)) continue;
    const indent = line.length - content.length;
    while ((indents.at(-1) ?? -1) >= indent) indents.pop();
    let markers = 0;
    marker.lastIndex = 0;
    while (markers <= LIMITS.nesting && marker.test(content)) markers++;
    if (indents.length + markers > LIMITS.nesting || bracketsTooDeep(content)) throw tooDeep(name);
    if (markers > 0) indents.push(indent);
  }
}

function bracketsTooDeep(line: string): boolean {
  let depth = 0;
  for (let index = line.indexOf("["); index >= 0 && index < line.length; index++) {
    if (line[index] === "[" && ++depth > LIMITS.nesting) return true;
    if (line[index] === "]" && depth > 0) depth--;
  }
  return false;
}
