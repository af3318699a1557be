/** One worker's runs, in the order that they came: side by side, except those that must have the worker alone. */
export class Turns {
  /** Each run that is under way or waiting, and its end. */
  private readonly taken = new Map<string, Promise<unknown>>();
  private lastAlone?: Promise<unknown>;

  /** Does nothing for a run that already has a turn. */
  take(runId: string, alone: boolean, work: () => Promise<void>): Promise<void> {
    if (this.taken.has(runId)) return Promise.resolve();
    const turn = Promise.all(alone ? this.taken.values() : [this.lastAlone]).then(work);
    const ended = Promise.allSettled([turn]).then(() => this.taken.delete(runId));
    this.taken.set(runId, ended);
    if (alone) this.lastAlone = ended;
    return turn;
  }
}
