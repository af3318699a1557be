import { appendFileSync, readFileSync, statSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { defineCrew, reportRun, resumeRun, runCrew } from "../../src/index.js";
import { withStore } from "../../src/store/open-store.js";
import { CREWS, filesIn, jobFor, serve, toTheEnd } from "./jobs.js";
import { readRequest, steadyReply } from "./steady-model.js";
import { INVENTIONS, inventing, unrulyModel } from "./unruly-model.js";

const numRuns = Number(process.env.QUORATE_TEST_RUNS ?? 3);
const seed = Number(process.env.QUORATE_TEST_SEED ?? 1);
const MAX_TOKENS = 400_000;
const habits = fc.record({
  seed: fc.noBias(fc.nat()),
  broken: fc.constantFrom(0, 5, 15),
  harmful: fc.constantFrom(40, 80),
});

// The checks share no code with the guards.
const stated = (text: string) => text.replace(/\[(proposed|open question):[^\]]*\]|<!--[\s\S]*?-->/g, "");
const factsIn = (text: string) => stated(text).match(/https:[^\s)]+|(?<=[ $])(?<!Task )\d+%?/g) ?? [];
const textOf = (path: string) =>
  statSync(path).isDirectory() ? Object.values(filesIn(path)).join("\n") : readFileSync(path, "utf8");

describe.each(CREWS)("%s", (name) => {
  test.each([{}, { editing: "sections" }, { small: true }])(
    "an unruly model does no harm (%j)",
    async (mode) => {
      const limits = { retryDelay: "1ms", callTimeout: "1s", maxTokens: MAX_TOKENS };
      const crew = defineCrew({ extends: name, limits });
      const property = fc.asyncProperty(habits, async (habit) => {
        const [job, server] = [jobFor(name), await serve(unrulyModel(habit))];
        const { input } = job.options;
        // Too terse to count as filled, and the author's all the same.
        if (name === "pid") appendFileSync(input, "\n## Success metrics\n\nNPS 47\n");
        const before = input ? textOf(input) : "";
        await withStore("memory", async (store) => {
          const options = { ...server.options, store, ...mode };
          let result = await runCrew({ ...job.options, ...options, crew, maxIterations: 2 });
          // Going on lets the later stages meet the model too.
          for (
            let goes = 0;
            goes < 3 && (result.status === "failed" || result.exitReason === "gate_escalation");
            goes++
          ) {
            expect(result.message).toMatch(/^3 model error|^The gate failed/);
            const decision =
              result.status === "failed" ? undefined : ({ type: "approve", at: result.pending.id } as const);
            result = await resumeRun(result.runId, { ...options, decision });
          }

          expect(result.exitReason ?? result.pending?.reason).toBeTruthy();
          if (result.status === "failed") expect(result.message).toMatch(/^3 model error/);
          expect(result.message).not.toMatch(/undefined|\[object|NaN|TypeError|recursion|handler threw/i);
          expect(result.iterations).toBeLessThanOrEqual(2);
          expect(result.usage.inputTokens + result.usage.outputTokens).toBeLessThanOrEqual(MAX_TOKENS);

          if (input) expect(textOf(input)).toBe(before);
          const delivered = stated(result.output ? textOf(result.output) : "");
          const report = JSON.stringify(await reportRun(result.runId, options));
          // A measure may permit a removal, and then the report lists it.
          const removed = report.match(/"removed":\[.*?\]/g)?.join() ?? "";
          const owed = factsIn(before).filter((fact) => !removed.includes(fact));
          expect(factsIn(delivered)).toEqual(expect.arrayContaining(owed));
          const flagged =
            crew.definition.stages[result.stage].invented === "flag" ? report.match(/"flagged":\[.*?\]/g) : [];
          // Approval accepts the proposals of a crew that publishes, and lists them.
          const named = `${flagged?.join()} ${result.exitReason === "approved" ? result.message : ""}`;
          for (const invention of INVENTIONS.filter((each) => !named.includes(each)))
            expect(delivered).not.toContain(invention);
        });
        await server.close();
      });
      await fc.assert(property, { seed, numRuns, endOnFailure: true });
    },
    600_000,
  );
});

test.each([
  ["seo", {}],
  ["pid", {}],
  [
    "pid",
    { input: undefined, brief: `Refill cancelled visits by text, ${"and do it soon, ".repeat(5)}at each clinic.` },
  ],
])("%s lets no invention in through a title, a heading or a keyword", async (name, material) => {
  const job = jobFor(name);
  const server = await serve((request) => {
    const reply = steadyReply(request);
    return readRequest(request).task === "write" ? reply : inventing(INVENTIONS[0])(reply);
  });
  const options = { ...server.options, store: job.store, maxIterations: 1 };
  const draft = await runCrew({ ...job.options, ...material, ...options });
  expect(draft.text).toMatch(/^# /m);
  expect(stated(draft.text)).not.toContain("73.4");
  expect((await toTheEnd(draft, options)).output).toBe(job.out);
});

describe.each(["pid", "doc", "plan", "skill"])("%s", (name) => {
  test.each(["document", "sections"])("lets an unruly model's good edits in, by %s", async (editing) => {
    const texts = [];
    for (const seed of [1, 2, 3]) {
      const job = jobFor(name);
      const server = await serve(unrulyModel({ seed, broken: 0, harmful: 30 }));
      const options = { ...server.options, store: job.store, editing, maxIterations: 2, pause: false };
      const { runId } = await runCrew({ ...job.options, ...options });
      texts.push(JSON.stringify((await reportRun(runId, { store: job.store, versions: true })).versions));
    }
    expect(texts.join()).toContain("This part now says who does the work.");
  });
});
