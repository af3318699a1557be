import { pathToFileURL } from "node:url";
import { createJiti } from "jiti";
import { pidSections, pidText } from "../document.mjs";
import { ITERATIONS, SCRIPT } from "../workload.mjs";

const LEAST = 0.6;
const RULES = [
  ["OpenAI, 5.6 on", "openai"],
  ["OpenAI, before 5.6", "openai", "gpt-5.4-mini"],
  ["Azure", "azure"],
  ["Anthropic", "anthropic"],
  ["Gemini", "google"],
  ["OpenRouter, to Anthropic", "openrouter"],
];

/** Times nothing: each stand-in counts what its provider's documented rule would let it read from a cache. */
export async function measure({ dist }) {
  const jiti = createJiti(import.meta.url);
  const { playScript } = await jiti.import("../../../src/testing/script.ts");
  const { startStandIn } = await jiti.import("../../../test/providers/stand-in.ts");
  const { runCrew } = await import(pathToFileURL(`${dist}/index.js`));
  const input = { text: pidText(pidSections(0)) };
  const sources = [1, 2, 3, 4].map((seed) => pidText(pidSections(seed))).join("\n");

  async function share(provider, model, kilobytes, maxIterations) {
    const server = await startStandIn(provider, playScript(SCRIPT).answer, { models: model && [model] });
    const context = kilobytes ? [{ name: "notes.md", text: sources.slice(0, kilobytes * 1000) }] : [];
    const saved = process.env;
    process.env = { ...saved, ...server.env };
    try {
      const options = { crew: "pid", input, context, store: "memory", model: server.model, maxIterations };
      const { iterations, usage, message } = await runCrew(options);
      if (iterations !== maxIterations) throw new Error(`The run ended after ${iterations} iterations: ${message}`);
      return usage.cachedTokens / usage.inputTokens;
    } finally {
      process.env = saved;
      server.close();
    }
  }

  const percent = (value) => `${(100 * value).toFixed(0)}%`;
  const rows = [];
  for (const [name, provider, model] of RULES) {
    const whole = await share(provider, model, 55, ITERATIONS);
    const [short, light] = [await share(provider, model, 55, 2), await share(provider, model, 25, ITERATIONS)];
    const searched = await share(provider, model, 79, ITERATIONS);
    rows.push({
      name: `Input read from cache, with 55 KB of sources: ${name}`,
      figure: `${percent(whole)} (${percent(short)} in two iterations; ${percent(light)} with 25 KB; ${percent(searched)} with 79 KB, which is searched)`,
      target: `≥ ${percent(LEAST)}`,
      met: whole >= LEAST,
    });
  }
  return rows;
}
