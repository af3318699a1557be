import { QuorateError } from "../errors.js";
import type { RunResult } from "../report/result.js";
import type { RunEvent } from "../run/events.js";
import type { DriveOptions } from "../run/options.js";
import { problemOf } from "./problem.js";
import type { RunView } from "./views.js";

/** Keeps the runs that this process drives, which outlive the requests that started them. */
export class Driver {
  private readonly goes = new Map<AbortController, Promise<unknown>>();
  private readonly live = new Map<string, { stopper: AbortController; notice: string }>();
  private readonly problems = new Map<string, RunView["problem"]>();

  constructor(private readonly options: DriveOptions) {}

  /** Gives the run's id once it is under way. What refuses it before then is thrown; a later fault is kept. */
  launch(work: (options: DriveOptions) => Promise<RunResult>): Promise<string> {
    const state = { stopper: new AbortController(), notice: "" };
    let id = "";
    return new Promise((resolve, reject) => {
      const onEvent = (event: RunEvent): void => {
        if (event.type !== "model:notice" && event.type !== "node:start") return;
        id = event.runId;
        state.notice = event.type === "model:notice" ? event.message : "";
        this.live.set(id, state);
        this.problems.delete(id);
        resolve(id);
      };
      const go = work({ ...this.options, signal: state.stopper.signal, onEvent })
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
    return { driven: state && { notice: state.notice }, problem: this.problems.get(id) };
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
