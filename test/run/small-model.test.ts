import { expect, test } from "vitest";
import { FULL_PID } from "../support/documents.js";
import { cutOff } from "../support/model-server.js";
import { runScripted } from "../support/runs.js";

const text = FULL_PID.replace(/## Market Evidence[^#]*/, "")
  .replace(/## Success Metrics[^#]*/, "")
  .concat("- Receptionists may keep phoning out of habit.\n");
const small = { crew: "pid", input: { text }, small: true, maxIterations: 1 };
const script = {
  question: "How many clinics are there? And more.",
  check: ({ prompt }) => ({ answer: /\nIs the \w+ free/.test(prompt) ? "Yes" : "No" }),
  object: "Because nobody has asked for it.",
  rule: { answer: "No" },
  add: "- Count the slots that are filled again each week.\n- Reach 99% of all patients by spring.",
  extend: "Add: Show the replies on the phone list itself.",
};

test("a small model's lines come in as proposals, without its figures, and the author's text is whole", async () => {
  const { result } = await runScripted(script, small);
  expect(result.text).toContain(
    "## Success Metrics\n\n- [proposed: Count the slots that are filled again each week.]\n- [open question:",
  );
  expect(result.text).toContain("out of habit. [proposed: Show the replies on the phone list itself.]");
  expect(result.text).toMatch(/## Market Evidence\n\n- \[open question:[^\n]*\n- \[open question:/);
  expect(result.text).not.toContain("99%");
  for (const line of text.split("\n")) expect(result.text).toContain(line);
  expect(result.questions[0].text).toBe("How many clinics are there?");
  // What code found comes before what the model claims.
  expect(result.objections[0]).toContain("has no mitigation");
  expect(result.objections).not.toContain("Nobody has asked for it.");
});

test.each(["The owner of this number is TBD for now.", "我们每周都会统计下面这些数字，它们分别是："])(
  "an unfinished line is not proposed: %s",
  async (line) => {
    const add = `- ${line}\n- Count the slots that are filled again each week.`;
    const { result } = await runScripted({ ...script, add }, small);
    expect(result.text).toContain("[proposed: Count the slots that are filled again each week.]");
    expect(result.text).not.toContain(line);
  },
);

test("its reviewers take turns, one question a call", async () => {
  const { calls } = await runScripted(script, small);
  const turns = calls("check")
    .map((call) => call.agent)
    .filter((agent, index, all) => agent !== all[index - 1]);
  expect(turns.length).toBeLessThanOrEqual(6);
  expect(calls("check").every((call) => call.prompt.split("Task: check")[1].match(/\?/g).length === 1)).toBe(true);
});

test("a line that runs on is done without", async () => {
  const runsOn = () => cutOff("And so on and so");
  const { result } = await runScripted(
    { ...script, question: runsOn, object: runsOn, add: runsOn, extend: runsOn },
    small,
  );
  expect(result.status).not.toBe("failed");
  expect(result.text).toMatch(/## Success Metrics\n\n- \[open question:/);
  expect(result.text).not.toContain("And so on");
});

test("a draft comes without the announcement and the quotes around it", async () => {
  const outline = { outline: [{ heading: "Use", notes: "How to use it." }] };
  const drafting = { outline, draft: 'Here\'s the draft:\n\n"Press the button."', vote: { answer: "Yes" } };
  const { result } = await runScripted(drafting, { crew: "doc", input: undefined, brief: "A guide", small: true });
  expect(result.text).toBe("# Draft\n\n## Use\n\nPress the button.\n");
});
