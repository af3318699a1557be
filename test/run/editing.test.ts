import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reportRun } from "../../src/index.js";
import { NOTE } from "../support/documents.js";
import { httpError } from "../support/model-server.js";
import { panelCrew, runScripted, wantsMore } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const once = (stage = {}) => panelCrew({ maxIterations: 1, invented: "refuse", ...stage });
const on = (...sections) => ({ feedback: sections.map((section) => ({ section, text: `Improve ${section}.` })) });

test.each([
  ["UTF-8", (text) => Buffer.from(`\ufeff${text}`)],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
])("feedback on one section leaves every other byte of a %s file", async (_, save) => {
  const text = NOTE.replaceAll("\n", "\r\n").trimEnd();
  const folder = scratch({ "note.md": save(text) });
  const script = { review: wantsMore(), write: ({ current }) => `## Summary\n\n${current}\nQ50` };
  await runScripted(script, { crew: once(), input: join(folder, "note.md") });
  expect(readFileSync(join(folder, "note.refined.md"))).toEqual(save(text.replace("files.", "files.\r\nQ50")));
});

test("a refused edit is dropped with its feedback open, and the good one beside it stays", async () => {
  const write = ({ section, current }) =>
    section === "details" ? "Exports finish while the user waits, or by mail." : `${current} Q50`;
  const review = ({ count }) => (count === 0 ? on("summary", "details") : { addressed: "no" });
  const { result, calls } = await runScripted({ review, write }, { crew: once() });
  expect(result.text).toBe(NOTE.replace("files.", "files. Q50"));
  expect(
    calls("write")
      .map((call) => call.section)
      .sort(),
  ).toEqual(["details", "details", "details", "details", "summary"]);
  expect(calls("write").at(-1).prompt).toContain("It drops the author's figure “5,000”");
  expect(result.openFeedback.map((item) => item.section)).toContain("details");
});

test("a reviewer's typed request permits a removal, and the report lists it", async () => {
  const request = { section: "details", text: "Drop the limit.", quote: "up to 5,000 rows", remove: true };
  const script = {
    review: { feedback: [request] },
    write: "Exports finish while the user waits. Larger ones arrive by mail. Q50",
  };
  const { result, store } = await runScripted(script, { crew: once() });
  expect(result.text).not.toContain("5,000");
  expect(JSON.stringify(await reportRun(result.runId, { store }))).toContain('"removed":["5,000"]');
});

test("a figure from a context file is let in, and one from nowhere is flagged where the crew only flags", async () => {
  const script = { review: wantsMore(), write: ({ current }) => `${current} It is 40% faster. Q50` };
  const sourced = await runScripted(script, {
    crew: once(),
    context: [{ name: "test run", text: "40 percent faster" }],
  });
  expect(sourced.result.text).toContain("40%");
  const flagged = await runScripted(script, { crew: once({ invented: "flag" }) });
  expect(flagged.result.pending.changes).toMatchObject([{ flagged: ["40%"] }]);
});

test("code fences in a reply, and two sections with one title, survive", async () => {
  const text = "# Guide\n\n## Step\n\nFirst do this.\n\n## Step\n\nThen do that.\n";
  const body = 'Then do that. Q50\n\n```json\n{"a": "# not a heading"}\n```';
  const { result } = await runScripted({ review: wantsMore("step-2"), write: body }, { crew: once(), input: { text } });
  expect(result.text).toBe(text.replace("Then do that.", body));
});

test("a locked section is not written", async () => {
  const script = { review: on("summary", "details"), write: ({ current }) => `${current} Q50` };
  const { calls } = await runScripted(script, { crew: once(), lock: ["Details"] });
  expect(calls("write").map((call) => call.section)).toEqual(["summary"]);
});

test("a document too long for the model is refused by name, never cut", async () => {
  const tooLong = () =>
    httpError(400, { error: { code: "context_length_exceeded", message: "maximum context length is 8192 tokens" } });
  const { result } = await runScripted({ review: tooLong }, { crew: once() });
  expect(result).toMatchObject({ status: "failed", text: NOTE, message: expect.stringMatching(/context/) });
});
