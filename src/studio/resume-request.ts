import { z } from "zod";
import { editDecision } from "../cli/edit-decision.js";
import type { Warn } from "../document/decode.js";
import { QuorateError } from "../errors.js";
import type { Decision } from "../ledger/types.js";
import type { StoredRun } from "../report/stored-run.js";
import type { ResumeOptions } from "../run/options.js";
import type { RunStore } from "../store/store.js";
import { filesOf, textOf, withUploads } from "./uploads.js";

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

export async function resumeOptions(
  body: unknown,
  { run, ledger }: StoredRun,
  store: RunStore,
): Promise<ResumeOptions> {
  const { edited, ...options } = request.parse(body) as ResumeRequest;
  if (edited !== "use") return { ...options, force: edited === "set-aside" };
  if (!run.output) throw new QuorateError("invalid_decision", "This run has written no file.");
  const at = options.decision?.at ?? ledger.pause?.id;
  return { ...options, decision: { ...(await editDecision(run.output, run.id, store)), at } };
}

/** The decision to go on from an uploaded file. An accepted run has no pause for it to name. */
export function uploadedEdit(form: FormData, runId: string, store: RunStore, warn: Warn): Promise<Decision> {
  const [file] = filesOf(form, "document");
  if (!file) throw new QuorateError("invalid_input", "Choose the file that you edited.");
  return withUploads(async ({ save, named }) => ({
    ...(await editDecision(await save(file), runId, store, (message) => warn(named(message)))),
    at: textOf(form, "at") || undefined,
  }));
}
