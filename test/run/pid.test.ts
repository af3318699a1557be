import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { defineCrew, runCrew } from "../../src/index.js";
import { FULL_PID, MARKET, PID_WITHOUT_MARKET } from "../support/documents.js";
import { httpError, stall } from "../support/model-server.js";
import { runScripted, wantsMore } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const ASKS = "[open question: Who has asked for this?]";
const full = { crew: "pid", input: { text: FULL_PID } };
const thin = { crew: "pid", input: { text: PID_WITHOUT_MARKET } };
const adds = ({ current, count }) => `${current} Also ${"very ".repeat(count)}true.`.trim();
const quick = (limits) => defineCrew({ extends: "pid", limits: { retryDelay: "1ms", ...limits } });

describe("the pid crew's exits", () => {
  test("an input on target comes back untouched", async () => {
    const { result, calls } = await runScripted({ analyse: {}, review: { yes: true } }, full);
    expect(result).toMatchObject({
      status: "accepted",
      exitReason: "quality_threshold",
      iterations: 0,
      text: FULL_PID,
    });
    expect(
      calls("review")
        .map((call) => call.agent)
        .sort(),
    ).toEqual(["analyst", "critic", "editor"]);
  });

  test("a majority accepts, and what it overrode is listed", async () => {
    const objects = {
      feedback: [{ section: "risks", priority: "must", text: "Name an owner." }],
      objections: ["No owner."],
    };
    const { result } = await runScripted({ analyse: {}, review: { vote: "complete" }, "critic.review": objects }, full);
    expect(result).toMatchObject({ status: "accepted", exitReason: "consensus", objections: ["No owner."] });
    expect(result.reservations).toContain("critic: Name an owner.");
    expect(result.reservations.join()).toMatch(/clarity is \d+, below its target of 75/);
  });

  test("a majority cannot accept a section that is only a question", async () => {
    const { result } = await runScripted({ analyse: {}, review: { vote: "complete" }, write: ASKS }, thin);
    expect(result).toMatchObject({ status: "waiting", exitReason: "needs_input", iterations: 1 });
    expect(result.pending.questions).toMatchObject([{ id: "q1", text: "Who has asked for this?" }]);
    expect(result.text.startsWith(PID_WITHOUT_MARKET)).toBe(true);
  });

  test("two iterations without a rise stop it, and the cap stops it sooner", async () => {
    const script = { analyse: {}, review: wantsMore("problem"), write: adds };
    expect((await runScripted(script, full)).result).toMatchObject({ exitReason: "no_improvement", iterations: 2 });
    const capped = await runScripted(script, { ...full, maxIterations: 1 });
    expect(capped.result).toMatchObject({ status: "stopped", exitReason: "max_iterations", iterations: 1 });
  });

  test("a stalled server ends at the time limit, with the best version", async () => {
    const { result } = await runScripted({ analyse: stall }, { ...full, timeout: "300ms" });
    expect(result).toMatchObject({ status: "stopped", exitReason: "timeout", text: FULL_PID });
  });

  test("an iteration has a time limit of its own", async () => {
    const { result } = await runScripted({ analyse: stall }, { ...full, crew: quick({ iterationTimeout: "300ms" }) });
    expect(result.message).toMatch(/An iteration took more than/);
  });

  test("three errors in one iteration fail the run", async () => {
    const { result, server } = await runScripted(
      { analyse: () => httpError(500) },
      { ...full, crew: quick({ attempts: 2 }) },
    );
    expect(result).toMatchObject({ status: "failed", exitReason: "error_threshold", text: FULL_PID });
    expect(server.requests).toHaveLength(6);
  });

  test("with no model, code does what it can and says so", async () => {
    const folder = scratch({ "pid.md": PID_WITHOUT_MARKET });
    const result = await runCrew({ crew: "pid", input: join(folder, "pid.md"), store: "memory" });
    expect(result).toMatchObject({ status: "stopped", exitReason: "no_model", judged: false });
    expect(result.message).toMatch(/^No agent ran/);
    expect(readFileSync(join(folder, "pid.refined.md"), "utf8")).toMatch(/## Market Evidence\n\n.*\[open question:/);
    expect(readFileSync(join(folder, "pid.md"), "utf8")).toBe(PID_WITHOUT_MARKET);
  });
});

describe("the pid crew's ladder", () => {
  test("it takes each step in turn, and code has the last", async () => {
    const invents = ({ section, current }) => (section.startsWith("new:") ? "Demand is up 73% this year." : current);
    const records = [];
    const logger = { info: (type, record) => type === "gate" && records.push(record) };
    const { result, calls } = await runScripted({ analyse: {}, review: {}, write: invents }, { ...thin, logger });
    const prompts = calls("write")
      .filter((call) => call.section === "new:Market Evidence")
      .map((call) => call.prompt);
    expect(prompts).toHaveLength(3);
    expect(prompts[1]).toMatch(/Fix exactly what the gate missed[\s\S]*No source holds the figure “73%”/);
    expect(prompts[2]).toMatch(/Rebuild each failing section/);
    expect(result.text).not.toContain("73%");
    expect(result.text).toMatch(/## Market Evidence\n\n.*\[open question:/);
    expect(
      records
        .filter((record) => record.iteration === 1)
        .map(({ attempt, result, strategy }) => [attempt, result, strategy]),
    ).toEqual([
      [0, "failed", "fix_what_was_missed"],
      [1, "failed", "rebuild_from_evidence"],
      [2, "failed", "add_missing_sections"],
      [3, "passed", null],
    ]);
    expect(records.at(-1).thresholds[0]).toMatchObject({
      name: "unfilledSections",
      required: "≤ 0",
      actual: 0,
      passed: true,
    });
  });

  test("a spent ladder goes to a person with every attempt", async () => {
    const crew = defineCrew({ extends: "pid", gate: { retries: 1 } });
    const { result } = await runScripted(
      { analyse: {}, review: {}, write: ({ current }) => current },
      { ...thin, crew },
    );
    expect(result).toMatchObject({ status: "waiting", exitReason: "gate_escalation" });
    expect(result.pending.attempts.map((each) => each.next)).toEqual(["retry", "escalate"]);
    expect(result.pending.missed).toMatchObject([{ name: "unfilledSections", actual: 1, gap: 1 }]);
  });
});

describe("questions", () => {
  const ANSWER = MARKET.split("\n")[2];
  const writes = ({ section, current, prompt }) =>
    prompt.includes(ANSWER) ? ANSWER : section.startsWith("new:") ? ASKS : current;
  const script = { analyse: {}, review: { vote: "complete" }, write: writes };

  test("an answer becomes a source, so its figures are let in", async () => {
    const { resume } = await runScripted(script, thin);
    const result = await resume({ type: "answer", answers: { q1: ANSWER } });
    expect(result).toMatchObject({ status: "accepted", questions: [] });
    expect(result.text).toContain(`## Market Evidence\n\n${ANSWER}`);
  });

  test("“not applicable” waives the section, and “unknown” is not asked again", async () => {
    const waived = await (await runScripted(script, thin)).resume({ type: "answer", answers: { q1: "n/a" } });
    expect(waived).toMatchObject({ status: "accepted", waived: ["Market Evidence"] });
    const stubborn = { ...script, write: ({ section, current }) => (/market/i.test(section) ? ASKS : current) };
    const unknown = await (await runScripted(stubborn, thin)).resume({ type: "answer", answers: { q1: "unknown" } });
    expect(unknown).toMatchObject({ status: "stopped", questions: [] });
    expect(unknown.text).not.toContain("open question");
  });

  test("a proposal is accepted, changed or dropped", async () => {
    const list = `${ASKS}\n\n- [proposed: Ask 20 clinics.]\n- [proposed: Ask 30 patients.]\n- [proposed: Ask 40 doctors.]`;
    const { resume } = await runScripted(
      { ...script, write: ({ section, current }) => (section.startsWith("new:") ? list : current) },
      thin,
    );
    const { text } = await resume({ type: "approve", answers: { q2: "accept", q3: "drop", q4: "Ask 9 doctors." } });
    expect(text).toContain("- Ask 20 clinics.\n- Ask 9 doctors.\n");
  });

  test("a person at hand gets the analyst's five first, and may skip them", async () => {
    const questions = ["a", "b", "c", "d", "e", "f"].map((word) => ({ for: "market", text: `What about ${word}?` }));
    const pauses = [];
    const onPause = ({ pending, iterations }) => {
      pauses.push([pending.reason, iterations, pending.questions.length]);
      return pending.reason === "questions" ? { type: "continue" } : undefined;
    };
    await runScripted({ ...script, analyse: { questions } }, { ...thin, onPause });
    expect(pauses).toEqual([
      ["questions", 0, 5],
      ["needs_input", 1, 5],
    ]);
  });

  test("unattended, the run stops with the decision open", async () => {
    const { result, resume } = await runScripted(script, { ...thin, unattended: true });
    expect(result).toMatchObject({ status: "stopped", exitReason: "needs_input", pending: { id: "p1" } });
    expect(await resume({ type: "approve" })).toMatchObject({ status: "accepted", exitReason: "approved" });
  });
});

describe("the analyst", () => {
  test("maps a heading that code cannot, and its false quotes are sent back and then dropped", async () => {
    const text = FULL_PID.replace("## Market Evidence", "## What we heard");
    const mapping = [{ required: "market", sections: ["what-we-heard"] }];
    const evidence = [{ for: "problem", quote: "Everyone is begging for this" }];
    const { result, calls } = await runScripted(
      { analyse: { mapping, evidence }, review: { vote: "complete" } },
      { ...full, input: { text } },
    );
    expect(result).toMatchObject({ status: "accepted", text });
    expect(calls("analyse").map((call) => call.prompt.includes("Everyone is begging"))).toEqual([false, true]);
  });

  test("from only a brief, the first iteration drafts the required sections", async () => {
    const script = { analyse: {}, review: {}, write: ({ section }) => `[open question: What belongs in ${section}?]` };
    const { result, eventsOf } = await runScripted(script, {
      crew: "pid",
      input: undefined,
      brief: "Text reminders for clinics",
    });
    expect(result).toMatchObject({ exitReason: "needs_input", iterations: 1, initialScores: null });
    expect(result.text.match(/^#.*/gm)).toHaveLength(10);
    expect(eventsOf("vote").map((event) => event.iteration)).toEqual([1]);
  });

  test("a template names the required sections", async () => {
    const folder = scratch({
      "template.md": "# Template\n\n## Problem\n\nSay what hurts.\n\n## Legal review\n\nName the lawyer.\n",
    });
    const script = {
      analyse: {},
      review: {},
      write: ({ section, current }) => (section.startsWith("new:") ? ASKS : current),
    };
    const { result } = await runScripted(script, { ...thin, template: join(folder, "template.md") });
    expect(result.text).toContain("## Legal review");
    expect(result.text).not.toContain("Market Evidence");
  });
});
