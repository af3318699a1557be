import { mainText } from "../document/artifact.js";
import { openPause } from "../ledger/pauses.js";
import { addSources } from "../ledger/sources.js";
import { acceptVersion, beginStage } from "../ledger/stages.js";
import type { ExitReason, Ledger } from "../ledger/types.js";
import { addVersion, currentVersion } from "../ledger/versions.js";
import type { Session } from "../run/session.js";
import { artifactOf, stageOf, storeSource } from "../run/subject.js";
import { installRefusal, publishVersion } from "./publish-version.js";

/** Accepts the working version, and starts the next stage or ends the run. What is unfit to install stops it. */
export async function acceptStage(
  session: Session,
  ledger: Ledger,
  reason: ExitReason,
  message: string,
): Promise<"nextStage" | "exit"> {
  const refusal = await installRefusal(session, ledger);
  if (refusal) {
    openPause(ledger, "needs_input", refusal, false);
    ledger.outcome = { status: "stopped", reason: "needs_input", message: refusal };
    return "exit";
  }
  const settled = reason === "approved" ? await publishVersion(session, ledger) : "";
  const version = currentVersion(ledger);
  const names = Object.keys(session.crew.definition.stages);
  const following = names[names.indexOf(ledger.stage) + 1];
  acceptVersion(ledger);
  if (!following || !version) {
    ledger.outcome = { status: "accepted", reason, message: `${message} ${settled}`.trim() };
    return "exit";
  }
  const artifact = await artifactOf(session, version);
  const stage = stageOf(session, { stage: following });
  // Other records give their own sources, more briefly than their readable form; only an outline is needed whole.
  const isJson = session.crew.code.records[stageOf(session, ledger).record ?? ""]?.json;
  if (artifact.data === undefined || isJson || stage.outlineFrom === ledger.stage) {
    const kind = stage.refines ? "input" : "stage";
    addSources(ledger, [storeSource(session, { name: ledger.stage, kind, text: mainText(artifact) })]);
  }
  beginStage(ledger, following);
  if (stage.refines) addVersion(ledger, version.artifact, "input");
  return "nextStage";
}
