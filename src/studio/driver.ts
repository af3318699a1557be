import { QuorateError } from "../errors.js";
import type { RunResult } from "../report/result.js";
import type { RunEvent } from "../run/events.js";
import type { DriveOptions } from "../run/options.js";
import { GIVEN_AS_CODE, WITHHELD } from "../run/settings.js";
import type { RunSettings } from "../store/store.js";
import { problemOf } from "./problem.js";
import type { RunView } from "./views.js";

interface Live {
  stopper: AbortController;
  notice: string;
  /** How many model calls are unanswered, and when a model was last heard of. */
  calls: number;
  heard: number;
}

/** A model that has been silent for this long is said to be. */
const SILENCE_MS = 20_000;

/** Keeps the runs that this process drives, which outlive the requests that started them. */
export class Driver {
  private readonly goes = new Map<AbortController, Promise<unknown>>();
  private readonly live = new Map<string, Live>();
  private readonly problems = new Map<string, RunView["problem"]>();

  constructor(private readonly options: DriveOptions) {}

  /**
   * Gives the run's id once it is under way. What refuses it before then is thrown; a later fault is kept. The studio's
   * own options only fill in what a run's `settings` leave open.
   */
  launch(work: (options: DriveOptions) => Promise<RunResult>, settings?: RunSettings): Promise<string> {
    const state: Live = { stopper: new AbortController(), notice: "", calls: 0, heard: 0 };
    const own = new Map<string, unknown>(Object.entries(settings ?? {}));
    const isOpen = (name: string): boolean =>
      [undefined, GIVEN_AS_CODE, WITHHELD].some((each) => each === own.get(name));
    const defaults = Object.fromEntries(Object.entries(this.options).filter(([name]) => isOpen(name)));
    // The page takes the decisions later, but `onPause` tells the run that a person is still there to be asked first.
    const attended = settings?.review && { onPause: () => undefined };
    let id = "";
    return new Promise((resolve, reject) => {
      const onEvent = (event: RunEvent): void => {
        if (event.type === "model:error")
          state.notice = `A reply could not be used, so it is asked for again. ${event.message}`;
        if (event.type === "model:call") {
          state.calls += event.phase === "start" ? 1 : -1;
          state.heard = Date.now();
        }
        if (event.type !== "model:notice" && event.type !== "node:start") return;
        id = event.runId;
        state.notice = event.type === "model:notice" ? event.message : "";
        this.live.set(id, state);
        this.problems.delete(id);
        resolve(id);
      };
      const go = work({ ...defaults, ...attended, signal: state.stopper.signal, onEvent })
        .then(({ runId }) => resolve(runId))
        .catch((error: unknown) => (id ? this.problems.set(id, problemOf(error)) : reject(error)))
        .finally(() => {
          if (this.live.get(id) === state) this.live.delete(id);
          this.goes.delete(state.stopper);
        });
      this.goes.set(state.stopper, go);
    });
  }

  stateOf(id: string): Pick<RunView, "driven" | "problem"> {
    const state = this.live.get(id);
    const silence = state && state.calls > 0 ? Date.now() - state.heard : 0;
    const silentMs = silence >= SILENCE_MS ? silence : undefined;
    return { driven: state && { notice: state.notice, silentMs }, problem: this.problems.get(id) };
  }

  async cancel(id: string): Promise<void> {
    const stopper = this.live.get(id)?.stopper;
    if (!stopper) throw new QuorateError("run_busy", "This studio is not running it. Stop it where it was started.");
    stopper.abort();
    await this.goes.get(stopper);
  }

  /** Cancels every run, and waits until each has written its best version. */
  async close(): Promise<void> {
    for (const stopper of this.goes.keys()) stopper.abort();
    await Promise.all(this.goes.values());
  }
}
