import { readLines } from "./lines.js";

/**
 * `[proposed: …]` offers a target or an assumption, and `[proposed below: …]`, alone on a line, offers the block under
 * it. `[open question: …]` asks for a fact. None is evidence.
 */
export interface Marker {
  kind: "proposal" | "question";
  text: string;
  /** As it stands in the document, brackets and block included. */
  raw: string;
  index: number;
  /** The list, table or paragraph that it covers. */
  block?: string;
}

/** The labels after the first two are other tools' questions. */
const MARKER =
  /\[(proposed|open question|needs clarification|clarification needed|clarify|question):((?:[^[\]]|\[[^[\]]{0,200}\]){1,1000})\]/gi;

export function findMarkers(text: string): Marker[] {
  const blocks = blockProposals(text);
  const inline = [...text.matchAll(MARKER)].map(({ 0: raw, 1: label = "", 2: inner = "", index }) =>
    inlineMarker(raw, label, inner, index),
  );
  return blocks.length > 0 ? [...blocks, ...inline].sort((a, b) => a.index - b.index) : inline;
}

/** The text that stands as fact. With `keepProposals`, a proposal's words stay. */
export function withoutMarkers(text: string, keepProposals = false): string {
  if (!text.includes("[")) return text;
  return replaceMarkers(text, (found) => (keepProposals && found.kind === "proposal" ? proposedText(found) : ""));
}

/** The text as it would be if every proposal were accepted. Its questions stay. */
export function withProposalsAccepted(text: string): string {
  return replaceMarkers(text, (found) => (found.kind === "proposal" ? proposedText(found) : found.raw));
}

/** The text without its inline markers. A proposed block stays, since the author's facts may stand in it. */
export function withoutInlineMarkers(text: string): string {
  return text.includes("[") ? replaceMarkers(text, (found) => found.block ?? "") : text;
}

export function proposedText({ block, text }: Pick<Marker, "block" | "text">): string {
  return block ?? text;
}

/** Puts `replacement`'s text in the place of each marker: proposed blocks first, then what is left inline. */
export function replaceMarkers(text: string, replacement: (found: Marker) => string): string {
  let [rest, from] = ["", 0];
  for (const found of blockProposals(text)) {
    rest += text.slice(from, found.index) + replacement(found);
    from = found.index + found.raw.length;
  }
  return (rest + text.slice(from)).replace(MARKER, (raw, label: string, inner: string, index: number) =>
    replacement(inlineMarker(raw, label, inner, index)),
  );
}

export function marker(kind: Marker["kind"], text: string): string {
  const inner = text.replaceAll("[", "(").replaceAll("]", ")");
  return `[${kind === "proposal" ? "proposed" : "open question"}: ${inner}]`;
}

function inlineMarker(raw: string, label: string, inner: string, index: number): Marker {
  const kind = label.toLowerCase() === "proposed" ? "proposal" : "question";
  return { kind, text: inner.trim().replace(/\s+/g, " "), raw, index };
}

function blockProposals(text: string): Marker[] {
  if (!/\[proposed below:/i.test(text)) return [];
  const spans: { label: string; index: number; start?: number; end: number }[] = [];
  let offset = 0;
  for (const { raw, kind, proposes, proposed } of readLines(text)) {
    const span = spans.at(-1);
    if (proposes) spans.push({ label: proposes, index: offset, end: offset });
    else if (span && proposed && kind !== "blank") {
      span.start ??= offset;
      span.end = offset + raw.trimEnd().length;
    }
    offset += raw.length;
  }
  return spans.map(({ label, index, start, end }) => ({
    kind: "proposal",
    text: label,
    raw: text.slice(index, end),
    index,
    block: text.slice(start, end),
  }));
}

/** Closes up a text in which `\0` stands where something was taken out. An emptied list item or paragraph goes whole. */
export function withoutHoles(text: string): string {
  if (!text.includes("\0")) return text;
  return text
    .replace(/(?<=\n\r?\n)\0(?:\r?\n){2}/g, "")
    .replace(/^[ \t]{0,20}(?:[-*+] |\d{1,3}[.)] )?(?: ?\0){1,20}[ \t]{0,20}(?:\r\n|\r|\n|$)|^\0 | ?\0/gm, "");
}
