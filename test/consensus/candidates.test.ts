import { expect, test } from "vitest";
import { defineCrew, reportMarkdown, reportRun, runCrew } from "../../src/index.js";
import { scriptedModel } from "../../src/testing/index.js";
import { project } from "../examples/project.js";
import { crewServer } from "../support/crew-server.js";
import { runScripted } from "../support/runs.js";
import { prefers } from "./prefers.js";

const content = { yes: true, vote: "complete" };
const taglines = { crew: "examples/taglines/crew.yaml", input: undefined, brief: "A bookkeeping app." };
const record = ["Guaranteed", "Close the shop", "Receipts in"].map((tagline) => ({ tagline }));

test("the taglines example: three agents choose among three drafts and the user's own", async () => {
  const order = ["Guaranteed", "Close", "Mine", "Receipts"];
  const { result, calls, store } = await runScripted(
    { record, rank: prefers(order), "legal.rank": prefers(order, ["Guaranteed"]), review: content },
    { ...taglines, set: { mine: '{"tagline": "Mine"}' } },
  );
  expect(result).toMatchObject({ status: "accepted", iterations: 1, data: { tagline: "Close the shop" } });
  expect(result.rankings[0].candidates.map(({ author }) => author)).toEqual(["mine", "writer", "writer", "writer"]);
  expect(result.rankings[0].standings.at(-1)).toMatchObject({ candidate: "v2", vetoedBy: ["legal"] });
  expect(calls("record")[1].prompt).toMatch(/different approach.*Guaranteed/);
  expect(calls("review").map(({ document }) => JSON.parse(document).tagline)).toEqual(Array(3).fill("Close the shop"));
  expect(await reportMarkdown(await reportRun(result.runId, { store }))).toContain("vetoes v2");
});

const split = {
  record,
  rank: prefers(["Receipts", "Close", "Guaranteed"]),
  "customer.rank": prefers(["Close", "Receipts", "Guaranteed"]),
  review: content,
};

test("a tie waits for a person, whose choice goes on to review", async () => {
  const { result, resume, calls } = await runScripted(split, taglines);
  expect(result).toMatchObject({ status: "waiting", version: "v2", rankings: [{ tied: ["v2", "v3"] }] });
  expect(result.pending.prompt).toMatch(/v3, from writer: .*Receipts in/);
  await expect(resume({ type: "revise", choose: "v9" })).rejects.toThrow("On offer: v1, v2, v3");
  expect(await resume({ type: "revise", choose: "v3" })).toMatchObject({ status: "accepted", data: record[2] });
  expect([calls("record").length, calls("rank").length, calls("review").length]).toEqual([3, 3, 3]);
});

test("a tie's pause gives each candidate's points or veto, best first", async () => {
  const legal = prefers(["Receipts", "Close", "Guaranteed"], ["Guaranteed"]);
  const { result } = await runScripted({ ...split, "legal.rank": legal }, taglines);
  expect(result.pending.prompt).toMatch(/- v2,.*\(2 points\)\n- v3,.*\(2 points\)\n- v1,.*\(vetoed by legal\)$/);
});

test("with nobody to ask, a tie stops the run, and can be settled later", async () => {
  const { result, resume } = await runScripted(split, { ...taglines, unattended: true });
  expect(result).toMatchObject({ status: "stopped", exitReason: "needs_input" });
  expect(await resume({ type: "approve", choose: "v3" })).toMatchObject({ status: "accepted", data: record[2] });
});

/** Three writers on their own models revise one document. Its gate refuses the word "Draft". */
function rivals(...words) {
  const models = words.map((word) => scriptedModel({ revise: `# Note\n\n${word} opens the shop.`, verify: {} }));
  const judge = scriptedModel({ rank: prefers(["Tuesday", "Monday"]), verify: {}, review: content });
  const [one, two, three] = models.map((model) => ({ prompt: "You write.", model }));
  const crew = defineCrew({
    name: "note",
    agents: { one, two, three, judge: { prompt: "You judge.", model: judge } },
    measures: { rough: ({ text }) => ({ value: Number(text.includes("Draft")) }) },
    agent: "one",
    candidates: { agents: ["one", "two", "three"] },
    gate: { thresholds: { rough: { max: 0 } }, retries: 1 },
    panel: { reviewers: { judge: {} } },
    exits: { consensus: { action: "accept" } },
  });
  const input = { text: "# Note\n\nDraft zero opens the shop." };
  return { models, judge, run: () => runCrew({ crew, input, store: "memory" }) };
}

test("each model revises the same version, and a candidate that fails the gate is left out", async () => {
  const { models, run } = rivals("Monday", "Tuesday", "Draft");
  const result = await run();
  expect(result).toMatchObject({ status: "accepted", text: expect.stringContaining("Tuesday"), openFeedback: [] });
  for (const { calls } of models) expect(calls[0].document).toContain("Draft zero");
  expect(result.rankings[0].candidates.map(({ author }) => author)).toEqual(["one", "two"]);
  expect(result.warnings.join()).toContain("from three failed the gate");
});

test("a lone survivor goes to review unranked", async () => {
  const result = await rivals("Monday", "Monday", "Draft").run();
  expect(result).toMatchObject({ status: "accepted", text: expect.stringContaining("Monday"), rankings: [] });
  expect(result.warnings.join()).toContain("from two repeats an earlier one");
});

test("when every candidate fails the gate, there is no vote", async () => {
  const { judge, run } = rivals("Draft", "Drafted", "Drafting");
  expect(await run()).toMatchObject({ status: "waiting", exitReason: "gate_escalation", rankings: [] });
  expect(judge.calls.filter(({ task }) => task === "rank")).toEqual([]);
});

test("a run that stops between candidates goes on without drafting any again", async () => {
  let down = true;
  const draft = ({ prompt }) => {
    const made = record.filter(({ tagline }) => prompt.includes(tagline)).length;
    if (made === 2 && down) throw new Error("The server is down.");
    return record[made];
  };
  const script = { record: draft, rank: prefers(["Receipts", "Close", "Guaranteed"]), review: content };
  const { result, resume, calls } = await runScripted(script, taglines);
  expect(result.status).toBe("failed");
  down = false;
  expect(await resume()).toMatchObject({ status: "accepted", data: record[2] });
  expect(calls("record")).toHaveLength(4);
});

test.each([
  [{ agents: ["a", "w"] }, "a writer never votes"],
  [{ count: 1 }, "2 to 26"],
  [{ count: 2, inputs: ["mine"] }, 'unknown input "mine"'],
])("candidates: %j is a mistake", (candidates, message) => {
  const agents = { w: { prompt: "You write." }, a: { prompt: "You judge." } };
  expect(() => defineCrew({ name: "x", agents, agent: "w", panel: { reviewers: { a: {} } }, candidates })).toThrow(
    message,
  );
});

test("quorate resume --choose settles a tie from another process", async () => {
  const { env } = await crewServer(split);
  const { node } = project();
  const quorate = (...args) => node(["node_modules/quorate/dist/cli/main.js", ...args, "--json"], env);
  const waiting = await quorate("run", taglines.crew, "--brief", taglines.brief).catch(({ stdout }) => stdout);
  const chosen = await quorate("resume", JSON.parse(waiting).runId, "--choose", "v3");
  expect(JSON.parse(chosen)).toMatchObject({
    status: "accepted",
    data: record[2],
    output: "a-bookkeeping-app.tagline.json",
  });
});
