import { readRun } from "../report/stored-run.js";
import type { RunRecord, RunStore } from "../store/store.js";
import { runTitle } from "./run-title.js";
import { shownStatus } from "./run-view.js";
import type { InboxRow } from "./views.js";

const RECENT = 200;

export class Inbox {
  /** By run. A title is read again only when the run has taken a step. */
  private readonly titles = new Map<string, { ledger: string; title: string }>();

  constructor(private readonly store: RunStore) {}

  /** Every run that waits, however old, and then the most recent others. */
  async rows(): Promise<InboxRow[]> {
    const waiting = await this.store.listRuns({ status: "waiting" });
    const listed = new Set(waiting.map(({ id }) => id));
    const others = (await this.store.listRuns({ limit: RECENT })).filter(({ id }) => !listed.has(id));
    const rows: InboxRow[] = [];
    for (const run of [...waiting, ...others]) {
      const { id, crew, message, iterations, updatedAt, exitReason } = run;
      const [status, title] = [await shownStatus(this.store, run), await this.titleOf(run)];
      // Before that, a score may rest on measures alone, and would flatter the input.
      const overall = iterations > 0 || status === "accepted" ? (run.scores.overall ?? null) : null;
      const isFork = Boolean(run.forkedFrom);
      rows.push({ id, crew, title, message, iterations, updatedAt, exitReason, status, overall, isFork });
    }
    return rows;
  }

  private async titleOf({ id, ledger, title: stored }: RunRecord): Promise<string> {
    const known = this.titles.get(id);
    if (known?.ledger === ledger) return known.title;
    // It may have been erased since it was listed.
    const title = await readRun(this.store, id).then(runTitle, () => stored);
    this.titles.set(id, { ledger, title });
    return title;
  }
}
