/** A number as people write one: "100,000", "100 000", "100k", "1.5M" or "$2". Anything else is NaN. */
export function parseAmount(text: string): number {
  const [, digits, unit = ""] =
    /^[$€£]? ?((?:\d{1,3}(?:[, _]\d{3})+|\d*)(?:\.\d+)?) ?([km])?$/i.exec(text.trim()) ?? [];
  return digits ? Number(`${digits.replace(/[, _]/g, "")}e${{ k: 3, m: 6 }[unit.toLowerCase()] ?? 0}`) : Number.NaN;
}
