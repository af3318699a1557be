import { readRun } from "../report/stored-run.js";
import type { StoreOption } from "../run/options.js";
import { withStore } from "../store/open-store.js";
import type { RunStore } from "../store/store.js";
import { readAsset } from "./assets.js";
import { draftView } from "./draft-view.js";
import { runView } from "./run-view.js";
import { renderReport } from "./ui/report.js";

/** One page with a run's chart, votes and changes. It holds no script and loads nothing. */
export function reportHtml(id: string, options: StoreOption = {}): Promise<string> {
  const render = async (store: RunStore): Promise<string> => {
    const stored = await readRun(store, id);
    return renderReport(await runView(store, stored), await draftView(stored), await readAsset("studio.css"));
  };
  return withStore(options.store, render, { create: false });
}
