import { describe, expect, onTestFinished, test, vi } from "vitest";
import { defineCrew, runCrew } from "../../src/index.js";
import { scriptedModel } from "../../src/testing/index.js";
import { DRAFTING, draft, revise } from "../doc/drafting.js";
import { crewServer } from "../support/crew-server.js";
import { NOTE } from "../support/documents.js";
import { httpError } from "../support/model-server.js";
import { panelCrew, runScripted, scoring, wantsMore } from "../support/runs.js";

const role = { prompt: "You work on release notes." };

test("each agent has its own model, server and key, and the general key goes to no other server", async () => {
  vi.stubEnv("SECOND_KEY", "second-key");
  onTestFinished(() => void vi.unstubAllEnvs());
  const second = await crewServer({ review: {} });
  const object = scriptedModel({ "c.review": {} });
  const agents = {
    writer: { ...role, model: "large" },
    a: { ...role, model: "keyed", baseUrl: second.url, apiKeyEnv: "SECOND_KEY", temperature: 0.3 },
    b: { ...role, model: "open", baseUrl: second.url },
    c: { ...role, model: object },
  };
  const crew = panelCrew({}, { agents });
  const script = { write: scoring(99), place: { section: "summary" } };
  const { server, resume } = await runScripted(script, { crew, apiKey: "general-key" });
  expect((await resume(revise("More."), { apiKey: "general-key" })).status).toBe("accepted");
  const sent = (to, model) => to.requests.find(({ body }) => body.model === model);
  expect(sent(server, "large").headers.authorization).toBe("Bearer general-key");
  expect(sent(second, "keyed")).toMatchObject({
    headers: { authorization: "Bearer second-key" },
    body: { temperature: 0.3 },
  });
  expect(sent(second, "open").headers.authorization ?? "").not.toMatch(/(general|second)-key/);
  expect(object.calls).toHaveLength(2);

  vi.stubEnv("SECOND_KEY", "");
  await expect(runScripted({}, { crew })).rejects.toThrow("The agent a needs a key: set SECOND_KEY.");
});

test.each([
  // The votes of a, b and c: yes, no, or a failure.
  ["yyn", {}, {}, true],
  ["ynn", { weight: 3 }, {}, true],
  ["ynn", { weight: 2 }, {}, false],
  ["nyy", { veto: true }, {}, false],
  ["-yy", { veto: true }, {}, false],
  ["yy-", {}, { quorum: 2 }, true],
  ["yy-", {}, { quorum: 3 }, false],
  ["yyn", {}, { rule: 0.66 }, true],
  ["yyn", {}, { rule: 0.75 }, false],
  ["yyn", {}, { rule: "unanimous" }, false],
])("votes %s with a as %j under %j carry: %s", async (votes, a, rules, carries) => {
  const ballots = { y: { vote: "complete" }, n: {}, "-": httpError(500) };
  const review = ({ agent }) => ballots[votes["abc".indexOf(agent)]];
  const crew = panelCrew({ panel: { reviewers: { a, b: {}, c: {} }, ...rules } });
  const { result } = await runScripted({ review }, { crew });
  expect(result.status).toBe(carries ? "accepted" : "stopped");
});

describe("names of sections", () => {
  test("feedback on a locked section changes nothing there", async () => {
    const { resume } = await draft({}, { locked: ["Props"] });
    const result = await resume(revise(["props", "states"].map((section) => ({ section, text: "More." }))));
    expect(result.text).toMatch(/about props\.\n[\s\S]*about states\. More\./);
    expect(result.warnings).toEqual([expect.stringContaining("locked section “props”, so it stays open")]);
  });

  test("a lock that names no section is refused on an input, and is a warning on a draft", async () => {
    await expect(runScripted({}, { crew: panelCrew({ locked: ["Suport"] }) })).rejects.toThrow(/mean “Support”/);
    const { warnings } = await (await draft({}, { locked: ["Legal"] })).resume(revise("More."));
    expect(warnings).toEqual([expect.stringContaining("no section “Legal” to lock")]);
  });

  test("a measure's option that names no required section is a mistake", () => {
    const stages = { refine: { measures: { mitigatedRisks: { sections: ["riks"] } } } };
    expect(() => defineCrew({ extends: "pid", stages })).toThrow(/unknown section "riks". Did you mean "risks"/);
  });
});

describe("a cost budget", () => {
  const script = { review: wantsMore(), write: scoring(50, 70, 99) };
  const prices = { scripted: { input: 1000, output: 2000 } };

  test("it stops inside the limit, and goes on under a higher one", async () => {
    const { result, resume } = await runScripted(script, { crew: panelCrew(), prices, maxCost: 8 });
    const { cost, inputTokens, outputTokens } = result.usage;
    expect(result).toMatchObject({ status: "stopped", exitReason: "budget" });
    expect(cost).toBeGreaterThan(0);
    expect(cost).toBeLessThanOrEqual(8);
    expect(cost).toBeCloseTo((inputTokens + 2 * outputTokens) / 1000);
    expect((await resume(undefined, { maxCost: 1000 })).status).toBe("accepted");
  });

  test("a model without a price is refused before any call", async () => {
    const crew = panelCrew({}, { limits: { maxCost: 1 } });
    await expect(runScripted({}, { crew })).rejects.toThrow(/needs a price for "scripted"/);
  });
});

describe("two stages", () => {
  const twoStages = (second) =>
    defineCrew({
      name: "two",
      agents: { author: role, polisher: role, reader: role },
      stages: {
        first: { agent: "author", exits: { quality_threshold: { action: "accept" } } },
        second: {
          agent: "polisher",
          panel: { reviewers: { reader: {} } },
          exits: { consensus: { action: "accept" } },
          ...second,
        },
      },
    });

  test("with refines, the second edits the document of the first", async () => {
    const script = { "polisher.write": DRAFTING.write, review: [wantsMore(), { vote: "complete" }] };
    const { result } = await runScripted(script, { crew: twoStages({ refines: true }) });
    expect(result).toMatchObject({ status: "accepted", stage: "second", text: NOTE.replace("files.", "files. More.") });
  });

  test("without it, the first document is a source for a new one", async () => {
    const script = { "polisher.write": "Up to 5,000 rows come at once.", review: { vote: "complete" } };
    const crew = twoStages({ invented: "refuse", sections: { short: { title: "In short" } } });
    const { result, calls } = await runScripted({ ...script, outline: DRAFTING.outline }, { crew });
    expect(result).toMatchObject({
      status: "accepted",
      text: "# Table\n\n## In short\n\nUp to 5,000 rows come at once.\n",
    });
    expect(calls("write")[0].prompt).toContain('<source name="first">\n# Release note');
  });
});

describe("scriptedModel", () => {
  const run = (script) =>
    runCrew({ crew: panelCrew(), input: { text: NOTE }, model: scriptedModel(script), store: "memory" });

  test("an unexpected call fails the run, by name and nothing else", async () => {
    const message = "The script has no reply for call 1 of writer.write, on the section summary.";
    expect(await run({ review: wantsMore() })).toMatchObject({ status: "failed", message });
  });

  test("an error in the script fails the run, unless it has a status", async () => {
    const throwing = (fields) => ({
      review: { vote: "complete" },
      "a.review": () => Promise.reject(Object.assign(new Error("Oops."), fields)),
    });
    expect(await run(throwing({}))).toMatchObject({ status: "failed", message: "The script threw: Oops." });
    expect((await run(throwing({ status: 503 }))).status).toBe("accepted");
  });
});
