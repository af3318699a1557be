import { withoutMarkers } from "../document/markers.js";
import { comparable } from "../document/plain-text.js";
import type { Section } from "../document/sections.js";

/** A shorter quote proves nothing: it is found anywhere. */
const SHORTEST = 8;
const stated = new WeakMap<object, string>();

/** The section in whose body the quote stands as fact, allowing for spacing, case and markup. */
export function sectionQuoted(sections: readonly Section[], quote: string): Section | undefined {
  const pieces = piecesOf(quote);
  if (pieces.length === 0) return undefined;
  return sections.find((section) => holds(statedIn(section, section.body), pieces));
}

/** The same, with headings and proposals counted too. */
export function sectionMentioning(sections: readonly Section[], quote: string): Section | undefined {
  const pieces = piecesOf(quote);
  if (pieces.length === 0) return undefined;
  return sections.find(({ heading, body }) =>
    [heading + body, withoutMarkers(heading + body, true)].some((text) => holds(` ${comparable(text)} `, pieces)),
  );
}

/** Whether the quote stands in the section's body once its proposals are accepted. */
export function isQuotedIfAccepted({ body }: Section, quote: string): boolean {
  const accepted = ` ${comparable(withoutMarkers(body, true))} `;
  return holds(accepted, piecesOf(quote.replace(/\[proposed(?: below:[^\]]*\]|:)/gi, " ")));
}

export function sourceQuoted<T extends { text: string }>(sources: readonly T[], quote: string): T | undefined {
  const pieces = piecesOf(quote);
  if (pieces.length === 0) return undefined;
  return sources.find((source) => holds(statedIn(source, source.text), pieces));
}

/** A quote may skip words with an ellipsis; then each piece must be found. */
function piecesOf(quote: string): string[] {
  const pieces = quote
    .split(/\.{3}|…/)
    .map(comparable)
    .filter(Boolean);
  return pieces.some((piece) => piece.length >= SHORTEST) ? pieces : [];
}

function holds(text: string, pieces: string[]): boolean {
  return pieces.every((piece) => text.includes(` ${piece}${/\d$/.test(piece) ? " " : ""}`));
}

function statedIn(owner: object, text: string): string {
  const known = stated.get(owner) ?? ` ${comparable(withoutMarkers(text))} `;
  stated.set(owner, known);
  return known;
}
