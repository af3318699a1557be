import { createHash } from "node:crypto";

/** Choices that depend on the seed alone. */
export function seeded(seed: number | string) {
  let drawn = 0;
  const below = (limit: number) => createHash("sha256").update(`${drawn++} ${seed}`).digest().readUInt32BE() % limit;
  return { below, pick: <T>(items: readonly T[]) => items[below(items.length)] };
}
