import { z } from "zod";
import { mainText } from "../document/artifact.js";
import { readDocument } from "../document/read-document.js";
import { readFolder } from "../document/read-folder.js";
import { QuorateError } from "../errors.js";
import type { Decision } from "../ledger/types.js";
import type { StoredRun } from "../report/stored-run.js";
import type { ResumeOptions } from "../run/options.js";

const request = z.strictObject({
  /** Always bound to the pause that the page showed. The runner checks the rest. */
  decision: z.looseObject({ at: z.string() }).optional(),
  /** What to do about an output that a person has edited. */
  edited: z.enum(["use", "set-aside"]).optional(),
  maxIterations: z.number().optional(),
  maxTokens: z.number().optional(),
  maxCost: z.number().optional(),
  timeout: z.string().optional(),
});

export type ResumeRequest = Omit<z.infer<typeof request>, "decision"> & { decision?: Decision };

export async function resumeOptions(body: unknown, stored: StoredRun): Promise<ResumeOptions> {
  const { edited, ...options } = request.parse(body) as ResumeRequest;
  if (edited !== "use") return { ...options, force: edited === "set-aside" };
  return { ...options, decision: await editOf(stored, options.decision?.at ?? stored.ledger.pause?.id) };
}

async function editOf({ run, crew, ledger }: StoredRun, at: string | undefined): Promise<Decision> {
  if (!run.output) throw new QuorateError("invalid_decision", "This run has written no file.");
  const stage = crew.stages[ledger.stage];
  if (stage?.artifact !== "folder") {
    return { type: "edit", at, text: mainText((await readDocument(run.output)).artifact) };
  }
  const artifact = await readFolder(run.output, stage.main);
  return { type: "edit", at, text: mainText(artifact), files: artifact.files };
}
