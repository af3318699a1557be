import type { Stage } from "../crew/schema.js";

/** The first band that holds the value, if any. */
export function gradeOf(value: number, bands: Stage["bands"][string] = []): string {
  return bands.find(({ min = value, max = value }) => value >= min && value <= max)?.grade ?? "";
}

/** A line for each measure that has bands and a value. */
export function gradedFigures(measures: Record<string, number | null>, bands: Stage["bands"]): string[] {
  return Object.entries(bands).flatMap(([name, own]) => {
    const value = measures[name];
    return typeof value === "number" ? [`${name} ${value}`, gradeOf(value, own)].filter(Boolean).join(", ") : [];
  });
}
