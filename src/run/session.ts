import type { Speaker } from "../agents/speaker.js";
import type { Toolbox } from "../agents/tool-user.js";
import type { Crew } from "../crew/crew.js";
import type { Ledger } from "../ledger/types.js";
import type { RunSettings } from "../store/store.js";
import type { Emit } from "./events.js";

/** What a step may use of the world. A step changes its own copy of the ledger, and is safe to run again. */
export interface Session {
  crew: Crew;
  settings: RunSettings;
  /** Aborts when the run halts. */
  signal: AbortSignal;
  emit: Emit;
  warn(message: string): void;
  /** Stores a value by its hash. What `get` returns is shared: do not change it. */
  put(value: unknown): string;
  get<T>(hash: string): Promise<T>;
  speaker(agent: string, ledger: Ledger): Promise<Speaker>;
  toolbox(agent: string, ledger: Ledger): Promise<Toolbox>;
  /** Work with side effects, whose JSON result a resumed step gets from the journal, if it was a promise's. */
  once<T>(at: Pick<Ledger, "step">, name: string, work: (signal: AbortSignal) => T | Promise<T>): Promise<T>;
  /** Counts a model's error and returns its message. Throws any other error, and at the crew's error threshold. */
  recordError(agent: string, error: unknown): string;
}

/** Asks until there is an answer. The error threshold ends it: a provider's fault is no step on the ladder. */
export async function retryUntilValid<T>(session: Session, agent: string, call: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      session.recordError(agent, error);
    }
  }
}
