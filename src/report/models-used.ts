import type { RunRecord, RunStore } from "../store/store.js";

/** The models that answered a run, or the one that it was given where its calls are not kept. */
export async function modelsOf(store: RunStore, { id, settings }: RunRecord): Promise<string[]> {
  const names = (await store.listCalls(id)).flatMap(({ model }) => model || []);
  return names.length > 0 || !settings.model ? [...new Set(names)] : [settings.model];
}
