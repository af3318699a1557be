import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadCrew, runCrew, scoreDocument } from "../../src/index.js";
import { scriptedModel } from "../../src/testing/index.js";
import { FULL_PID } from "../support/documents.js";
import { runScripted } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

describe("the product team", () => {
  const team = { crew: "examples/product-team/crew.yaml", input: { text: FULL_PID } };
  const content = { yes: true, vote: "complete" };

  test("six roles take part, and the veto holds until its feedback is met", async () => {
    const objects = { yes: true, feedback: [{ section: "risks", text: "Cover an SMS outage." }] };
    const { result, server, calls, eventsOf } = await runScripted(
      {
        "market_analyst.analyse": {},
        review: content,
        "engineering_manager.review": [objects, content],
        "product_manager.write": ({ current }) => `${current}\n- Texts may fail. Mitigation: the desk phones instead.`,
      },
      team,
    );
    expect(result).toMatchObject({ crew: "product-team", status: "accepted", exitReason: "consensus", iterations: 1 });
    expect(result.text).toContain("the desk phones instead");
    expect(result.scores.readiness).toBe(100);
    expect(eventsOf("vote").map((vote) => vote.carried)).toEqual([false, true]);
    expect(new Set(server.calls.map((call) => call.agent)).size).toBe(6);
    const first = (agent) => calls("review").find((call) => call.agent === agent);
    expect(first("scrum_master").items).toEqual(["readiness.first_slice", "readiness.waits_for"]);
    expect(first("designer").items).toEqual(expect.arrayContaining(["clarity.testable", "clarity.unhappy_path"]));
    expect(first("designer").prompt).toContain("You are the product designer.");
  });
});

describe("the release notes crew", () => {
  const crew = "examples/release-notes/crew.yaml";
  const set = { changes: "examples/release-notes/changes.txt", product: "Ledgerly" };
  const input = { text: readFileSync("examples/release-notes/notes.md", "utf8") };

  test("its TypeScript measure finds the missing changes without a model", async () => {
    const { passed, measures, findings } = await scoreDocument(input, { crew, set });
    expect(passed).toBe(false);
    expect(measures.changesCovered).toBeCloseTo(33.3, 0);
    const missing = findings.filter((each) => each.measure === "changesCovered");
    expect(missing.map((each) => each.message.slice(0, 7))).toEqual(["APP-104", "APP-112"]);
  });

  test("the ladder gets a forgotten change in, and both reviewers accept", async () => {
    const fixed = "- Invoices dated on the last day of a month now appear in the report of that month";
    const upgrading = "- If you send an API key in the query string, move it to the Authorization header (APP-112).";
    const model = scriptedModel({
      review: { yes: true, vote: "complete" },
      write: ({ section, count }) => (section === "fixed" ? `${fixed}${count > 0 ? " (APP-104)" : ""}.` : upgrading),
    });
    const result = await runCrew({ crew, input, set, model, store: "memory" });
    expect(result).toMatchObject({ status: "accepted", iterations: 1, measures: { changesCovered: 100 } });
    expect(result.text).toContain(`## Fixed\n\n${fixed} (APP-104).\n\n## Upgrading\n\n${upgrading}`);
    const retry = model.calls.findLast((call) => call.task === "write").prompt;
    expect(retry).toContain("release notes of Ledgerly");
    expect(retry).toContain("Give each missing change a list item");
  });
});

test("the first veto in docs/crews.md holds against full marks and every other vote", async () => {
  const [, sample] = /```yaml\n([^`]+)```/.exec(readFileSync("docs/crews.md", "utf8"));
  const crew = join(scratch({ "crew.yaml": sample }), "crew.yaml");
  const outcome = async (vote) => {
    const script = { analyse: {}, review: { yes: true, vote: "complete" }, "legal.review": { yes: true, vote } };
    const { result, calls } = await runScripted(
      { ...script, write: ({ current }) => current },
      { crew, input: { text: FULL_PID } },
    );
    expect(calls("review").find(({ agent }) => agent === "legal").items).toContain("privacy.consent");
    return result.status;
  };
  expect([await outcome("continue"), await outcome("complete")]).toEqual(["stopped", "accepted"]);
});

test.each(["crews", "doc"])("every YAML sample in docs/%s.md is a crew that loads", async (page) => {
  const samples = [...readFileSync(`docs/${page}.md`, "utf8").matchAll(/```yaml\n([^`]+)```/g)];
  expect(samples.length).toBeGreaterThan(0);
  for (const [, sample] of samples) {
    const measure = readFileSync("examples/release-notes/changes-covered.ts");
    const folder = scratch({ "crew.yaml": sample, "changes-covered.ts": measure });
    await expect(loadCrew(join(folder, "crew.yaml"))).resolves.toHaveProperty("definition.stages");
  }
});
