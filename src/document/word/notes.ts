/** A comment that Quorate leaves in a Word file. `block` is a proposal that covers whole paragraphs or a table. */
export interface Note {
  kind: "proposal" | "block" | "question" | "remark";
  text: string;
  /** Set for a person's comment that is written back. */
  author?: string;
}

export const AUTHOR = "Quorate";
/** Stands in a sentence or a cell where an open question did. */
export const GAP = "(to be confirmed)";

const LABELS = { proposal: "Proposed: ", block: "Proposed passage: ", question: "Open question: ", remark: "" };
const HOW_TO_DECIDE = "To accept it, resolve or delete this comment. To drop it, remove the text.";

/** The comment's paragraphs. */
export function noteLines({ kind, text }: Note): string[] {
  return [...`${LABELS[kind]}${text}`.split("\n"), ...(kind === "proposal" || kind === "block" ? [HOW_TO_DECIDE] : [])];
}

/** The reverse of `noteLines`, for a file that has come back. */
export function parseNote([first = ""]: readonly string[]): Note {
  const kind = (["proposal", "block", "question"] as const).find((each) => first.startsWith(LABELS[each])) ?? "remark";
  return { kind, text: first.slice(LABELS[kind].length) };
}
