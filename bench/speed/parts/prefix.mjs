import { availableParallelism } from "node:os";
import { pidSections, pidText } from "../document.mjs";
import { inSpeed } from "../rig.mjs";

const PANEL = 3;
const LEAST = 0.8;

const row = (name, share, detail) => ({
  name,
  figure: `${(100 * share).toFixed(1)}% (${detail})`,
  target: `≥ ${100 * LEAST}%`,
  met: share >= LEAST,
});

/** The schema counts as the start of the prompt, as it does for a provider's cache. */
function sharedShare(calls) {
  const prompts = calls.map(({ schema, system, user }) => JSON.stringify(schema) + system + user);
  const [first] = prompts;
  let common = 0;
  while (common < first.length && prompts.every((prompt) => prompt[common] === first[common])) common++;
  return common / Math.max(...prompts.map((prompt) => prompt.length));
}

export async function measure({ reference, work }, { model, short }) {
  const reviews = (await reference()).transcript.filter(({ task }) => task === "review");
  const panels = Array.from({ length: reviews.length / PANEL }, (_, at) => reviews.slice(PANEL * at, PANEL * (at + 1)));
  const text = pidText(pidSections(0).slice(0, short ? 1 : undefined));
  // One core is left to the part beside this one.
  const env = { QUORATE_THREADS: String(Math.max(1, availableParallelism() - 1)) };
  const local = await work([process.execPath, inSpeed("contestants/local-panel.mjs")], { model, text }, env);
  return [
    row("Common prefix of a panel's prompts", Math.min(...panels.map(sharedShare)), `least of ${panels.length} panels`),
    row(
      "Panel's tokens that the built-in model reuses",
      local.cachedTokens / local.inputTokens,
      `${local.cachedTokens} of ${local.inputTokens} in ${local.calls} calls, ${local.model}`,
    ),
  ];
}
