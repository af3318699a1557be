// Has the pid crew's panel review one document on the built-in model, and prints the tokens of its calls.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { dist, model, text } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const { runCrew } = await import(pathToFileURL(`${dist}/index.js`));

const stop = new AbortController();
const seen = { usage: { calls: 0, inputTokens: 0, cachedTokens: 0 } };
function onEvent(event) {
  if (event.type === "model:ready") seen.model = event.model;
  if (event.type === "model:call") seen.usage = event.usage;
  if (event.type === "gate") seen.before ??= seen.usage;
  if (event.type === "vote") {
    seen.after ??= seen.usage;
    stop.abort();
  }
}
const { message } = await runCrew({
  crew: "pid",
  input: { text },
  model,
  store: "memory",
  signal: stop.signal,
  onEvent,
});
if (!seen.after) throw new Error(`The panel did not vote: ${message}`);
const spent = ["calls", "inputTokens", "cachedTokens"].map((name) => [name, seen.after[name] - seen.before[name]]);
console.log(JSON.stringify({ model: seen.model, ...Object.fromEntries(spent) }));
