/** A part of an equation. */
export interface Term {
  text: string;
  kind?: "fraction" | "scripted";
}

/** In brackets, unless it is one word or number. */
export function grouped(text: string): string {
  return /^([\p{L}\p{N}.]*|\([^()]*\))$/u.test(text) ? text : `(${text})`;
}

/** Terms on one line, kept apart where they would run together: 2½ is `2 1/2`, and ½x is `(1/2)x`. */
export function joinTerms(terms: readonly Term[]): string {
  const shown = terms.filter(({ text }) => text);
  return shown
    .map(({ text, kind }, at) => {
      const before = shown[at - 1]?.text.at(-1) ?? "";
      const runsOn = /^[\p{L}\p{N}(]/u.test(shown[at + 1]?.text ?? "");
      if (kind !== "fraction") return kind && runsOn ? `${text} ` : text;
      const isMixed = /\d/.test(before) && shown[at - 1]?.kind === undefined && /^\d+\/\d+$/.test(text);
      if (isMixed) return ` ${text}${runsOn ? " " : ""}`;
      return runsOn || /[\p{L}\p{N}/]/u.test(before) ? `(${text})` : text;
    })
    .join("");
}
