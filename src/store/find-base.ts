import type { Base } from "./packed-text.js";

/** A shorter text gains too little, and deflate looks back no further than 32 KB. */
const SIZES = { least: 2048, most: 32_000 };
const SAMPLES = 8;
const SAMPLE_LENGTH = 24;

export function mayShare(text: string): boolean {
  return text.length >= SIZES.least && text.length <= SIZES.most;
}

/** The latest base that holds at least half of a few samples of the text. Versions and prompts repeat most of one. */
export function findBase(text: string, bases: readonly Base[]): Base | undefined {
  if (!mayShare(text)) return undefined;
  const samples = Array.from({ length: SAMPLES }, (_, index) => {
    const at = Math.floor(((index + 0.5) * text.length) / SAMPLES);
    return text.slice(at, at + SAMPLE_LENGTH);
  });
  return bases.findLast((base) => {
    let [held, missed] = [0, 0];
    // Stops once either is certain, since a miss reads the whole base.
    samples.some((sample) => (base.text.includes(sample) ? ++held >= SAMPLES / 2 : ++missed > SAMPLES / 2));
    return held >= SAMPLES / 2;
  });
}
