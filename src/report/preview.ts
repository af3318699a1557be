import { mainText } from "../document/artifact.js";
import { type Choices, decidedText } from "../editing/decided-text.js";
import { deliverable } from "../evaluation/best-version.js";
import type { Placement } from "../ledger/answers.js";
import type { StoredRun } from "./stored-run.js";

export interface Preview {
  text: string;
  placements: Placement[];
}

/** The text that a decision would make, and each sentence that takes an answer. Nothing is stored. */
export async function previewDecision({ ledger, crew, artifact }: StoredRun, choices: Choices): Promise<Preview> {
  const [version, stage] = [deliverable(ledger), crew.stages[ledger.stage]];
  if (!version || !stage) return { text: "", placements: [] };
  const decided = await decidedText(ledger, stage, version, choices, artifact);
  return { text: mainText(decided.artifact), placements: decided.placements };
}
