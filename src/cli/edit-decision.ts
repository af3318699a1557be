import { mainText } from "../document/artifact.js";
import type { Warn } from "../document/decode.js";
import { isFolder } from "../document/list-files.js";
import { readDocument } from "../document/read-document.js";
import { readFolder } from "../document/read-folder.js";
import type { Decision } from "../ledger/types.js";
import { readRun } from "../report/stored-run.js";
import type { StoreOption } from "../run/options.js";
import { editedFiles } from "../run/output-path.js";
import { withStore } from "../store/open-store.js";
import { printable, printNote } from "./terminal.js";

/** The decision to go on from a person's own file or, where the run's stage makes one, their folder. */
export async function editDecision(
  path: string,
  runId: string,
  store: StoreOption["store"],
  warn: Warn = (message) => printNote(`warning: ${printable(message)}`),
): Promise<Decision> {
  if (isFolder(path)) {
    const { crew, ledger } = await withStore(store, (open) => readRun(open, runId), { create: false });
    const stage = crew.stages[ledger.stage];
    if (stage?.artifact === "folder") {
      const artifact = await readFolder(path, stage.main);
      return { type: "edit", text: mainText(artifact), files: artifact.files };
    }
  }
  const { artifact, word } = await readDocument(path, warn);
  return { type: "edit", text: mainText(artifact), ...(word?.comments.length && { comments: word.comments }) };
}

/** The files that a person has changed since the run wrote them. */
export function editedOutputs(runId: string, store: StoreOption["store"]): Promise<string[]> {
  return withStore(store, async (open) => editedFiles(await open.getRun(runId)), { create: false });
}
