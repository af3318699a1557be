/** One end of the measure's threshold, or `fallback` where the stage sets none. */
export function bound(options: Record<string, unknown>, end: "min" | "max", fallback: number): number {
  return Number(Object(options.threshold)[end] ?? fallback);
}
