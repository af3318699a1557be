import type { RunStore } from "../store/store.js";
import { shownStatus } from "./run-view.js";
import type { InboxRow } from "./views.js";

const RECENT = 200;

/** Every run that waits, however old, and then the most recent others. */
export async function inbox(store: RunStore): Promise<InboxRow[]> {
  const waiting = await store.listRuns({ status: "waiting" });
  const listed = new Set(waiting.map(({ id }) => id));
  const others = (await store.listRuns({ limit: RECENT })).filter(({ id }) => !listed.has(id));
  return Promise.all(
    [...waiting, ...others].map(async (run) => {
      const { id, crew, title, message, iterations, updatedAt } = run;
      const status = await shownStatus(store, run);
      // Before that, a score may rest on measures alone, and would flatter the input.
      const overall = iterations > 0 || status === "accepted" ? (run.scores.overall ?? null) : null;
      return { id, crew, title, message, iterations, updatedAt, status, overall, isFork: Boolean(run.forkedFrom) };
    }),
  );
}
