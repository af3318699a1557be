import { describe, expect, test } from "vitest";
import { DRAFTING, draft, revise } from "./drafting.js";

const asking = (call) =>
  call.section === "states" && !call.current ? "[open question: What is the page size?]" : DRAFTING.write(call);

/** Each way takes decisions, as functions of the pause, in turn. */
const WAYS = {
  async callback(decisions) {
    const left = [...decisions];
    return draft({ write: asking }, {}, { onPause: (paused) => left.shift()?.(paused) });
  },
  async resumeRun(decisions) {
    const run = await draft({ write: asking });
    let { result } = run;
    for (const decide of decisions) result = await run.resume(decide(result));
    return { ...run, result };
  },
};

describe.each(Object.keys(WAYS))("by %s", (way) => {
  const decide = (...decisions) => WAYS[way](decisions.map((each) => (typeof each === "function" ? each : () => each)));

  test("approve", async () => {
    const { result } = await decide({ type: "approve" });
    expect(result).toMatchObject({ status: "accepted", exitReason: "approved", version: "v1", pending: null });
  });

  test("reject", async () => {
    const { result } = await decide({ type: "reject", reason: "Not needed." });
    expect(result).toMatchObject({ status: "rejected", message: "Rejected: Not needed." });
  });

  test("revise changes only the section named", async () => {
    const { result } = await decide(revise([{ text: "Say more.", section: "Purpose" }]));
    expect(result.pending).toMatchObject({ base: "v1", changes: [{ section: "purpose", feedback: ["f1"] }] });
  });

  test("answer puts the fact in, unflagged", async () => {
    const { result } = await decide(({ questions }) => ({
      type: "answer",
      answers: { [questions[0].id]: "250 rows" },
    }));
    expect(result).toMatchObject({ questions: [], text: expect.stringContaining("250 rows") });
    expect(result.pending.changes.flatMap((change) => change.flagged ?? [])).toEqual([]);
  });

  test("edit is reviewed as it is, and can be approved", async () => {
    const text = "# Mine\n\n## Purpose\n\nI wrote this myself.\n";
    const { result, calls } = await decide({ type: "edit", text }, { type: "approve" });
    expect(result).toMatchObject({ status: "accepted", text, iterations: 1 });
    expect(calls("review").at(-1).document).toContain("I wrote this myself.");
  });

  test("restart forgets the feedback and the old brief, but not the spend", async () => {
    const { result, calls, server } = await decide(revise("Mention zebras."), { type: "restart", brief: "A list." });
    expect(result).toMatchObject({ status: "waiting", iterations: 1, usage: { calls: server.calls.length } });
    expect(calls("write").at(-1).prompt).toContain("A list.");
    expect(calls("write").at(-1).prompt).not.toMatch(/zebras|A table spec/);
  });

  test("undo takes back one change, and the writer does not make it again", async () => {
    const both = revise(["purpose", "props"].map((section) => ({ section, text: `More ${section}.` })));
    const undo = ({ pending }) => ({ type: "revise", undo: [pending.changes[1].id] });
    const { result } = await decide(both, undo, { type: "continue" });
    expect(result.text).toContain("about purpose. More.\n");
    expect(result.text).toContain("about props.\n");
  });
});

test("a decision that cannot be taken leaves the run waiting at the same pause", async () => {
  const { result, resume } = await draft();
  const bad = [
    { type: "aprove" },
    revise(" "),
    { type: "approve", at: "p9" },
    { type: "answer", answers: { q7: "x" } },
  ];
  for (const decision of bad) await expect(resume(decision)).rejects.toMatchObject({ code: "invalid_decision" });
  expect((await resume({ type: "approve", at: result.pending.id })).status).toBe("accepted");
});

test("a rejected run goes on only with a restart", async () => {
  const { resume } = await draft();
  await resume({ type: "reject" });
  await expect(resume({ type: "approve" })).rejects.toMatchObject({ code: "not_resumable" });
  expect((await resume({ type: "restart", brief: "A list." })).status).toBe("waiting");
});
