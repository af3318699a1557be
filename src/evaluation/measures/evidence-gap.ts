import type { Finding } from "../../crew/crew.js";
import { saysEnough } from "./content.js";
import type { Statement } from "./statements.js";

/** A finding on a section that lacks some evidence. None if it is unfilled, which the gate reports, or already asks. */
export function evidenceGap(part: Statement[] = [], message: string): Finding[] {
  const [first] = part;
  return first && saysEnough(part, false) && !part.some(({ asks }) => asks)
    ? [{ line: first.section.line, message }]
    : [];
}
