import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { defineCrew, loadCrew } from "../../src/index.js";
import { project } from "../examples/project.js";
import { crewServer } from "../support/crew-server.js";
import { runScripted } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const tags = z.object({ tags: z.array(z.string()).refine((all) => all.length > 0, "give a tag") });
const accept = { quality_threshold: { action: "accept" } };
const base = { name: "tags", agents: { w: { prompt: "You tag." } }, records: { tags } };
const crewWith = (more) => defineCrew({ ...base, agent: "w", record: "tags", exits: accept, ...more });

test("the user stories example extracts typed data through a gate and a vote", async () => {
  const story = { as: "a patient", want: "to leave the list", criteria: ["STOP removes me."] };
  const { env, calls } = await crewServer({
    record: [{ stories: [{ ...story, criteria: [] }] }, { stories: [story] }],
    review: { vote: "complete" },
  });
  const { cwd, node } = project();
  const printed = await node([resolve("node_modules/jiti/lib/jiti-cli.mjs"), "examples/user-stories/extract.ts"], env);
  expect(printed).toBe("As a patient, I want to leave the list.\naccepted: examples/pid/initiative.backlog.json\n");
  expect(JSON.parse(readFileSync(join(cwd, "examples/pid/initiative.backlog.json"), "utf8"))).toEqual({
    stories: [story],
  });
  expect(calls[1].prompt).toContain("Give “to leave the list” criteria.");
  for (const { prompt } of calls) expect(prompt).toContain("leave it by replying STOP");
});

test("result.data has the schema's type", () => {
  const use = `import { defineCrew, resumeRun, runCrew } from "quorate";
    import { z } from "zod";
    const crew = defineCrew({ name: "x", agents: {}, agent: "w", record: "r", records: { r: z.object({ n: z.number() }) } });
    export const n: number | undefined = (await resumeRun("id", { crew })).data?.n;
    export const wrong: string | undefined = (await runCrew({ crew })).data?.n;`;
  const compilerOptions = { strict: true, module: "nodenext", skipLibCheck: true, noEmit: true, types: [] };
  const { cwd } = project({ "use.ts": use, "tsconfig.json": JSON.stringify({ compilerOptions, files: ["use.ts"] }) });
  let errors = "";
  try {
    execFileSync(resolve("node_modules/.bin/tsc"), { cwd, encoding: "utf8" });
  } catch (error) {
    errors = error.stdout;
  }
  expect(errors.match(/^\S.*/gm)).toEqual([
    expect.stringMatching(/^use\.ts\(5,.*'number \| undefined' is not assignable/),
  ]);
});

test("a reply that breaks a refinement is repaired, and so must a person's edit be", async () => {
  const script = { record: [{ tags: [] }, { tags: ["a"] }] };
  const { result, resume } = await runScripted(script, { crew: crewWith({ approval: true }) });
  expect(result).toMatchObject({ status: "waiting", data: { tags: ["a"] } });
  await expect(resume({ type: "edit", text: '{"tags": []}' })).rejects.toThrow("give a tag");
  expect((await resume({ type: "edit", text: '{"tags": ["b"]}' })).data).toEqual({ tags: ["b"] });
});

test("a fix that changes the data changes the text too", async () => {
  const crew = crewWith({
    measures: { upper: ({ text }) => ({ value: Number(text.includes("A")) }) },
    fixes: {
      lower: async ({ artifact }) => ({ artifact: { ...artifact, data: { tags: ["a"] } }, rationale: "Lower." }),
    },
    gate: { thresholds: { upper: { max: 0 } }, ladder: [{ name: "lower", fix: "lower" }] },
  });
  const { result } = await runScripted({ record: { tags: ["A"] } }, { crew });
  expect([result.status, result.data, JSON.parse(result.text)]).toEqual(["accepted", { tags: ["a"] }, { tags: ["a"] }]);
});

test("a later stage writes from the record, and the result keeps its data", async () => {
  const stages = { tag: { agent: "w", record: "tags", exits: accept }, write: { agent: "w", exits: accept } };
  const script = { record: { tags: ["otters"] }, revise: "# Otters\n\nThey swim.", verify: {} };
  const { result, calls } = await runScripted(script, { crew: defineCrew({ ...base, stages }) });
  expect(result).toMatchObject({ status: "accepted", stage: "write", data: { tags: ["otters"] } });
  expect(calls("revise")[0].prompt).toContain('"otters"');
});

test("a record may be a file of JSON Schema, and a crew that extends another keeps its schema", async () => {
  const folder = scratch({
    "crew.yaml": "name: x\nagents: { w: { prompt: You tag. } }\nagent: w\nrecord: r\nrecords: { r: r.json }",
    "r.json": '{ "type": "array", "items": { "type": "number" } }',
  });
  const { r } = (await loadCrew(join(folder, "crew.yaml"))).code.records;
  expect(r.parse("[1]").data).toEqual([1]);
  expect(() => r.parse('["a"]')).toThrow("fits its schema");
  expect(() => defineCrew({ extends: crewWith({}) }).code.records.tags.parse('{"tags":[]}')).toThrow("give a tag");
});

test.each([z.object({ at: z.date() }), z.string(), { type: "objekt" }])(
  "a schema that JSON cannot fill is refused (%#)",
  (tags) => {
    expect(() => crewWith({ records: { tags } })).toThrow(/records\.tags: this schema cannot make a record/);
  },
);
