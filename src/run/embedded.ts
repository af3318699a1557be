import type { Crew, Inputs } from "../crew/crew.js";
import { restoreCrew } from "../crews.js";
import type { Update } from "../graph/state.js";
import type { RunOptions } from "../options.js";
import type { RunResult } from "../report/result.js";
import type { Decision, Ledger } from "../store/ledger.js";
import { openStore } from "../store/open-store.js";
import type { RunStore } from "../store/store.js";
import { begin } from "./drive.js";
import { prepareRun } from "./prepare.js";
import { RunSession } from "./run-session.js";
import { settle } from "./settle.js";

type Stepped = Update & { result?: RunResult; document?: string };

export interface EmbeddedRuns {
  start(input: {
    document?: string;
    brief?: string;
    set?: Inputs;
  }): Promise<{ runId: string; hash: string; ledger: Ledger }>;
  /** Runs one node under the run's lease. At a pause, the end or a halt, the update holds the result. */
  step(
    runId: string,
    signal: AbortSignal | undefined,
    decision: Decision | undefined,
    node: (session: RunSession) => Promise<Update>,
  ): Promise<Stepped>;
  ledger(runId: string, hash: string): Promise<Ledger>;
  hasHalted(runId: string): Promise<boolean>;
}

/** The nodes of one step share a session, and the last of them to end closes it. */
interface Shared {
  session: Promise<RunSession>;
  users: number;
}

/** Runs inside someone else's graph, which may stop between any two steps. So no lease or timer outlives a step. */
export function embeddedRuns(crew: Crew, options: Omit<RunOptions, "crew">): EmbeddedRuns {
  let opened: Promise<RunStore> | undefined;
  const store = (): Promise<RunStore> => {
    opened ??=
      typeof options.store === "object" ? Promise.resolve(options.store as RunStore) : openStore(options.store);
    return opened;
  };
  const active = new Map<string, Shared>();
  const open = async (
    runId: string,
    signal: AbortSignal | undefined,
    decision: Decision | undefined,
  ): Promise<RunSession> => {
    const runs = await store();
    const { definition } = await runs.getRun(runId);
    const kept = await restoreCrew(JSON.parse(await runs.getBlob(runId, definition)), crew.file, crew);
    const lease = await runs.acquire(runId);
    return new RunSession(
      runs,
      lease,
      kept,
      { ...lease.run, decision },
      { ...options, signal: options.signal ?? signal },
    );
  };

  return {
    async start({ document, brief = options.brief, set }) {
      const input = document ? { text: document } : undefined;
      const { run, blobs } = await prepareRun({ ...options, crew, input, brief, set: { ...options.set, ...set } });
      run.settings.embedded = true;
      await (await (await store()).create(run, { blobs })).release();
      return { runId: run.id, hash: run.ledger, ledger: JSON.parse(blobs.get(run.ledger) ?? "") };
    },

    async step(runId, signal, decision, node) {
      const ready = async (): Promise<RunSession> => {
        const session = await open(runId, signal, decision);
        await begin(session, await session.load(session.run.ledger), true).catch(session.halt);
        return session;
      };
      const shared = active.get(runId) ?? { session: ready(), users: 0 };
      active.set(runId, shared);
      shared.users++;
      const session = await shared.session.catch((error: unknown) => {
        active.delete(runId);
        throw error;
      });
      const update = session.signal.aborted ? undefined : await node(session).catch(session.halt);
      if (--shared.users > 0) return update ?? {};
      active.delete(runId);
      try {
        const halted = session.signal.aborted ? { error: session.signal.reason } : undefined;
        const goesOn = update && !halted && !["human_gate", "finish"].includes(session.run.next[0] ?? "");
        if (goesOn) return update;
        const result = await settle(session, halted);
        return halted ? { next: [], result, document: result.text } : { ...update, result };
      } finally {
        await session.close();
      }
    },

    ledger: async (runId, hash) => JSON.parse(await (await store()).getBlob(runId, hash)),
    hasHalted: async (runId) => (await (await store()).getRun(runId)).status !== "running",
  };
}
