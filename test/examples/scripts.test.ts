import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DRAFTING } from "../doc/drafting.js";
import { crewServer } from "../support/crew-server.js";
import { project } from "./project.js";

test("refine-pid.js refines the example and lists its questions", async () => {
  const write = ({ current, section }) => `${current}\n\n[open question: What belongs under ${section}?]`.trim();
  const { env } = await crewServer({ analyse: {}, review: {}, write });
  const { cwd, node } = project();
  const printed = await node(["examples/refine-pid.js"], env);
  expect(printed).toMatch(/^stopped \(needs_input\): [\d.]+ → [\d.]+\nq1: What belongs/);
  expect(readFileSync(join(cwd, "examples/pid/initiative.refined.md"), "utf8")).toContain("## Market Evidence");
});

test("doc/review.js revises from a callback and approves later", async () => {
  const { env } = await crewServer(DRAFTING);
  const printed = await project().node(["examples/doc/review.js"], env);
  expect(printed).toMatch(/^waiting after 2: The work has converged/);
  expect(printed).toContain("f4 should addressed: needs column resize");
});

test("langgraph/subgraph.js pauses and ends", async () => {
  const { env } = await crewServer(DRAFTING);
  const printed = await project().node(["examples/langgraph/subgraph.js"], env);
  expect(printed).toMatch(/^Iteration 1 is ready.*\naccepted\n# Table/);
});

test("langgraph.json names a compiled graph for every built-in crew", async () => {
  const check = `import { readFileSync } from "node:fs";
    for (const [name, spec] of Object.entries(JSON.parse(readFileSync("langgraph.json", "utf8")).graphs)) {
      const [file, key] = spec.split(":");
      if ("human_gate" in (await (await import(file))[key].getGraphAsync()).nodes) console.log(name + ".yaml");
    }`;
  const printed = await project({ "check.js": check, "langgraph.json": readFileSync("langgraph.json") }).node([
    "check.js",
  ]);
  expect(printed.trim().split("\n").sort()).toEqual(readdirSync("crews").sort());
});

test("the test in docs/library.md passes", async () => {
  const [, sample] = /```js\n(import assert[\s\S]+?)```/.exec(readFileSync("docs/library.md", "utf8"));
  expect(await project({ "sample.js": `${sample}\nconsole.log(result.status);` }).node(["sample.js"])).toBe(
    "accepted\n",
  );
});

test("a crew with code in it resumes in a new process", { timeout: 400_000 }, async () => {
  const crew = `import { defineCrew } from "quorate";
    export default defineCrew({
      extends: "doc",
      measures: { length: ({ text }) => ({ value: text.length }) },
      gate: { thresholds: { length: { min: 10 } } },
    });`;
  const step = `import { resumeRun, runCrew } from "quorate";
    import crew from "./crew.js";
    const [how, runId] = process.argv.slice(2);
    const decision = { type: "revise", feedback: "Say more." };
    const work = runId
      ? resumeRun(runId, { decision, crew: how === "object" ? crew : undefined })
      : runCrew({ crew: how === "object" ? crew : "crew.js", brief: "A table." });
    console.log(JSON.stringify(await work.catch(({ code, message }) => ({ code, message }))));`;
  const { env } = await crewServer(DRAFTING);
  const { node } = project({ "crew.js": crew, "step.js": step });
  const go = async (...args) => JSON.parse(await node(["step.js", ...args], env));

  const fromFile = await go("file", (await go("file")).runId);
  expect(fromFile).toMatchObject({ iterations: 2, measures: { length: fromFile.text.length } });

  const { runId } = await go("object");
  expect(await go("file", runId)).toEqual({ code: "invalid_crew", message: expect.stringContaining('"length"') });
  expect(await go("object", runId)).toMatchObject({ status: "waiting", iterations: 2, measures: fromFile.measures });
});
