import type { Stage } from "../crew/schema.js";
import type { ModelInfo } from "../models/types.js";
import { plural } from "../report/plural.js";

/** A rough time for a model whose speed is known, from what a small model reads and writes in a review and a try. */
export function estimate({ speed }: ModelInfo, stage: Stage, characters: number): string | undefined {
  if (!speed) return undefined;
  const questions = Object.values(stage.metrics).reduce((sum, metric) => sum + Object.keys(metric.checklist).length, 0);
  const read = characters / 3 + 35 * questions + 600;
  const written = 6 * questions + 350;
  const minutes = Math.ceil((read / speed.input + written / speed.output) / 60);
  return `about ${plural(minutes, "minute")} an iteration`;
}

export function tinyWarning({ name }: ModelInfo): string {
  return (
    `${name} is a tiny model: its edits, votes and judged scores are unreliable. For better results set ` +
    "OPENAI_API_KEY, or choose a larger model with --model, such as anthropic:NAME or ollama:NAME."
  );
}
