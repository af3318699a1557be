import { QuorateError } from "../errors.js";
import { computeScores } from "../evaluation/scores.js";
import { hasArrived } from "../graph/routes.js";
import type { Ledger } from "../ledger/types.js";
import type { RunResult } from "../report/result.js";
import { startTrace } from "../tracing/start-trace.js";
import { checkFit } from "./check-fit.js";
import { estimate, tinyWarning } from "./estimate.js";
import { examine } from "./examine.js";
import { finish } from "./finish.js";
import type { RunSession } from "./run-session.js";
import { sourcesOf, stageOf } from "./subject.js";

/** Takes a run to its next pause or its end. The caller closes the session. */
export async function drive(session: RunSession): Promise<RunResult> {
  const { run, lease } = session;
  const ledger = await session.load(run.ledger);
  if (hasArrived(ledger, run.decision)) return finish(session);
  let started = false;
  try {
    await begin(session, ledger);
    started = true;
    const [{ runGraph }, checkpointer] = await Promise.all([import("../graph/run-graph.js"), lease.checkpointer()]);
    await runGraph({
      runId: run.id,
      session,
      checkpointer,
      ledger,
      hash: run.ledger,
      decision: run.decision,
      onError: session.halt,
    });
  } catch (thrown) {
    session.halt(thrown);
    const error: unknown = session.signal.reason;
    // A mistake in the options leaves the run as it was. Without its lease or its store, nothing can be written.
    if (error instanceof QuorateError && (!started || ["lease_lost", "store_failed"].includes(error.code))) throw error;
    return finish(session, { error });
  }
  return finish(session);
}

/** Shows what code finds at once, opens the models, and starts the clock. */
export async function begin(session: RunSession, ledger: Ledger, eachStep = false): Promise<void> {
  const { run, crew } = session;
  const stage = stageOf(session, ledger);
  session.trace = await startTrace(run);
  const announces = !eachStep || ledger.step === 0;
  if (announces) session.emit("run:start", { crew: run.crew, resumed: ledger.step > 0 });
  if (ledger.step === 0 && ledger.current) {
    const { measures, findings } = await examine(session, ledger);
    const shown = findings.slice(0, 200).map(({ line, message, file }) => ({ line, message, file }));
    session.emit("findings", { scores: computeScores(stage, measures), findings: shown });
  }
  const isLast = Object.keys(crew.definition.stages).at(-1) === ledger.stage;
  const onlyEnds = run.decision?.type === "reject" || (run.decision?.type === "approve" && isLast);
  const infos = onlyEnds ? [] : (await session.openModelsAndTools()).infos;
  if (announces && !onlyEnds) await checkFit(session, ledger);
  const sources = await sourcesOf(session, ledger);
  const size = sources.reduce((sum, { kind, text }) => sum + (kind === "file" ? 0 : text.length), 0);
  for (const info of infos) {
    if (announces) session.emit("model:ready", { model: info.name, estimate: estimate(info, stage, size) });
    if (info.tiny) session.warn(tinyWarning(info));
  }
  Object.assign(run, { status: "running", exitReason: null, message: "" });
  session.stage(ledger);
  await session.flush();
  session.clock.start(
    crew.definition.limits,
    run.settings.timeout,
    infos.some((info) => info.local),
  );
  session.signal.throwIfAborted();
}
