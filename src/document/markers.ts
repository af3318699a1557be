/** `[proposed: …]` offers a target or an assumption; `[open question: …]` asks for a fact. Neither is evidence. */
export interface Marker {
  kind: "proposal" | "question";
  text: string;
  /** As it stands in the document, brackets included. */
  raw: string;
}

const MARKER = /\[(proposed|open question):((?:[^[\]]|\[[^[\]]{0,200}\]){1,1000})\]/gi;

export function findMarkers(text: string): Marker[] {
  return [...text.matchAll(MARKER)].map(([raw, label = "", inner = ""]) => ({
    kind: label.toLowerCase() === "proposed" ? "proposal" : "question",
    text: inner.trim().replace(/\s+/g, " "),
    raw,
  }));
}

/** The text that stands as fact. With `keepProposals`, a proposal's words stay. */
export function withoutMarkers(text: string, keepProposals = false): string {
  if (!text.includes("[")) return text;
  return text.replace(MARKER, (_, label: string, inner: string) =>
    keepProposals && label.toLowerCase() === "proposed" ? inner.trim() : "",
  );
}

/** Puts `replacement`'s text in the place of each marker. */
export function replaceMarkers(text: string, replacement: (found: Marker) => string): string {
  return text.replace(MARKER, (raw) => findMarkers(raw).map(replacement).join(""));
}

export function marker(kind: Marker["kind"], text: string): string {
  const inner = text.replaceAll("[", "(").replaceAll("]", ")");
  return `[${kind === "proposal" ? "proposed" : "open question"}: ${inner}]`;
}
