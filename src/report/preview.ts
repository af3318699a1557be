import { mainText } from "../document/artifact.js";
import type { Marker } from "../document/markers.js";
import { markersToSettle } from "../document/settle-markers.js";
import { type Choices, decidedText } from "../editing/decided-text.js";
import { deliverable } from "../evaluation/best-version.js";
import { asPublished } from "../graph/publish-version.js";
import type { Placement } from "../ledger/answers.js";
import type { StoredRun } from "./stored-run.js";

export interface Preview {
  text: string;
  placements: Placement[];
  /** The markers that are left open, where approval itself accepts such proposals and takes out such questions. */
  settles: Pick<Marker, "kind" | "text">[];
}

/** The text that a decision would make, and each sentence that takes an answer. Nothing is stored. */
export async function previewDecision({ run, ledger, crew, artifact }: StoredRun, choices: Choices): Promise<Preview> {
  const [version, stage] = [deliverable(ledger), crew.stages[ledger.stage]];
  if (!version || !stage) return { text: "", placements: [], settles: [] };
  const { artifact: decided, placements } = await decidedText(ledger, stage, version, choices, artifact);
  const isUsed = stage.publish !== undefined || (stage.artifact === "folder" && run.settings.install !== undefined);
  if (choices.type !== "approve" || !isUsed) return { text: mainText(decided), placements, settles: [] };
  const settles = markersToSettle(decided).map(({ kind, text }) => ({ kind, text }));
  return { text: mainText(asPublished(stage, decided)), placements, settles };
}
