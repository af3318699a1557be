// The built-in pid crew as it ships: measures, guards, journal, log and a SQLite store.
import { pathToFileURL } from "node:url";
import { pidText } from "../document.mjs";
import { ITERATIONS } from "../workload.mjs";

export async function open({ dist, url }) {
  const { openStore, runCrew } = await import(pathToFileURL(`${dist}/index.js`));
  const store = await openStore("store.db");
  async function run(sections) {
    const input = { text: pidText(sections) };
    const { iterations, message } = await runCrew({ crew: "pid", input, store, baseUrl: url, model: "stand-in" });
    if (iterations !== ITERATIONS) throw new Error(`The run ended after ${iterations} iterations: ${message}`);
  }
  return { run, close: () => store.close() };
}
