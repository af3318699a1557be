import type { Crew, Inputs } from "../crew/crew.js";
import { loadCrew, restoreCrew } from "../crew/load-crew.js";
import { parseDefinition } from "../crew/stored-definition.js";
import { QuorateError } from "../errors.js";
import type { Update } from "../graph/state.js";
import type { Decision, Ledger } from "../ledger/types.js";
import type { RunResult } from "../report/result.js";
import { openStore } from "../store/open-store.js";
import type { RunStore } from "../store/store.js";
import { checkDecision } from "./decision.js";
import { begin } from "./drive.js";
import type { RunEvent } from "./events.js";
import { finish } from "./finish.js";
import type { RunOptions } from "./options.js";
import { prepareRun } from "./prepare.js";
import { RunSession } from "./run-session.js";

interface Step {
  runId: string;
  /** The hash of the ledger in the graph's state, which is behind the store's when a step runs again. */
  ledger: string;
  signal?: AbortSignal;
  decision?: Decision;
  /** Writes to the graph's `custom` stream. */
  writer?: (event: RunEvent) => void;
}

/** Runs inside someone else's graph, which may stop between any two steps. So no lease or timer outlives a step. */
export class EmbeddedRuns {
  private opened?: Promise<RunStore>;
  /** The nodes of one step share a session, and the last of them to end closes it. */
  private readonly active = new Map<string, { session: Promise<RunSession>; users: number }>();

  constructor(
    private crew: Crew,
    private readonly options: Omit<RunOptions, "crew">,
  ) {}

  async start(given: { document?: string; brief?: string; set?: Inputs }): Promise<{
    runId: string;
    hash: string;
    ledger: Ledger;
  }> {
    const { options } = this;
    const { run, blobs } = await prepareRun({
      ...options,
      crew: await this.loaded(),
      input: given.document ? { text: given.document } : undefined,
      brief: given.brief || options.brief,
      set: { ...options.set, ...given.set },
    });
    run.settings.embedded = true;
    await (await (await this.store()).create(run, { blobs })).release();
    return { runId: run.id, hash: run.ledger, ledger: JSON.parse(blobs.get(run.ledger) ?? "") };
  }

  /** The decision bound to the ledger's pause. Throws if it cannot be taken. */
  async check(runId: string, hash: string, given: unknown): Promise<Decision> {
    const ledger: Ledger = JSON.parse(await (await this.store()).getBlob(runId, hash));
    const decision = checkDecision(addressedTo(runId, given), ledger);
    const record = (await this.loaded()).code.records[this.crew.definition.stages[ledger.stage]?.record ?? ""];
    if (decision.type === "edit") record?.parse(decision.text);
    return decision;
  }

  /** Runs one node under the run's lease. At a pause, the end or a halt, the update holds the result. */
  async step(
    step: Step,
    node: (session: RunSession) => Promise<Update>,
  ): Promise<Update & { result?: RunResult; document?: string }> {
    const shared = this.active.get(step.runId) ?? { session: this.open(step), users: 0 };
    this.active.set(step.runId, shared);
    shared.users++;
    const session = await shared.session.catch((error: unknown) => {
      this.active.delete(step.runId);
      throw error;
    });
    const update = session.signal.aborted ? undefined : await node(session).catch(session.halt);
    if (--shared.users > 0) return update ?? {};
    this.active.delete(step.runId);
    try {
      if (update && !session.signal.aborted) {
        const arrived = ["human_gate", "finish"].includes(session.run.next[0] ?? "");
        return arrived ? { ...update, result: await finish(session) } : update;
      }
      const result = await finish(session, { error: session.signal.reason });
      // The step may have reached its pause just before the halt.
      if (update && result.status === "waiting") return { ...update, result };
      return { next: [], result, document: result.text };
    } finally {
      await session.close();
    }
  }

  private async open({ runId, ledger, signal, decision, writer }: Step): Promise<RunSession> {
    const store = await this.store();
    const definition = parseDefinition(await store.getBlob(runId, (await store.getRun(runId)).definition));
    const crew = await restoreCrew(definition, this.crew.file, await this.loaded());
    const lease = await store.acquire(runId);
    const either = AbortSignal.any([this.options.signal ?? [], signal ?? []].flat());
    const onEvent = (event: RunEvent): void => {
      writer?.(event);
      this.options.onEvent?.(event);
    };
    const options = { ...this.options, signal: either, onEvent };
    const session = new RunSession(store, lease, crew, { ...lease.run, decision }, options);
    await session
      .load(ledger)
      .then((loaded) => begin(session, loaded, true))
      .catch(session.halt);
    return session;
  }

  /** The crew's modules are imported once, not at each step. */
  private async loaded(): Promise<Crew> {
    this.crew = await loadCrew(this.crew);
    return this.crew;
  }

  private store(): Promise<RunStore> {
    const { store } = this.options;
    this.opened ??= typeof store === "object" ? Promise.resolve(store as RunStore) : openStore(store);
    return this.opened;
  }
}

/** In a graph a pause's id is `p1@RUN`. Returns the decision with the bare id, unless it was made for another run. */
function addressedTo(runId: string, given: unknown): unknown {
  if (!(given && typeof given === "object" && "at" in given && typeof given.at === "string")) return given;
  const [at, run = runId] = given.at.split("@");
  if (run === runId) return { ...given, at };
  throw new QuorateError("invalid_decision", `The decision is for run ${run}, so run ${runId} goes on waiting.`);
}
