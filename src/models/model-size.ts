import type { ModelInfo } from "./types.js";

// The first count wins, so "30B-A3B" is 30. "8x7B" is no count, and "1M" is a context length.
const PARAMETERS = /(?<![a-z\d.])e?(?:(\d{1,4}(?:\.\d{1,2})?)b|(\d{2,3})m)(?![a-z\d])/i;

/** What a model's name says of its size. One that gives no parameter count is taken to be large. */
export function sizeFromName(name: string): Pick<ModelInfo, "small" | "tiny"> {
  const match = PARAMETERS.exec(name.split(/[/\\]/).at(-1) ?? "");
  return sizeOf(match ? Number(match[1] ?? Number(match[2]) / 1000) : Number.POSITIVE_INFINITY);
}

export function sizeOf(billions: number): Pick<ModelInfo, "small" | "tiny"> {
  return { small: billions < 7, tiny: billions < 1 };
}
