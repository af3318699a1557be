import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { editDecision } from "../../src/cli/edit-decision.js";
import { docxToMarkdown } from "../../src/document/docx-to-markdown.js";
import { exportRun, forkRun, listCheckpoints, reportMarkdown, reportRun, scoreDocument } from "../../src/index.js";
import { NOTE } from "../support/documents.js";
import { panelCrew, runScripted, wantsMore } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { hasPandoc, PNG, pandoc, part, planFile, tidy, withParts } from "./word-files.js";

const crew = () => panelCrew({ maxIterations: 1, metrics: {}, exits: {} });
/** Keeps every block, with one phrase changed. */
const swapping = (find: string, replace: string, last: number) => ({
  review: { ...wantsMore("risks"), addressed: "yes" },
  verify: {},
  revise: { parts: [{ edit: `b1-b${last}`, swaps: [{ find, replace }] }] },
});

async function wordRun(replace = "could claim", options = {}) {
  const original = await planFile();
  const folder = scratch({ "plan.docx": original });
  const run = await runScripted(swapping("may claim", replace, 18), {
    crew: crew(),
    input: join(folder, "plan.docx"),
    ...options,
  });
  return { ...run, folder, original, tracked: join(folder, "plan.refined.docx") };
}

describe("a Word input", () => {
  test.skipIf(!hasPandoc)("comes back with tracked changes, beside the Markdown", async () => {
    const { result, folder, original, tracked } = await wordRun();
    expect(result.output).toBe(join(folder, "plan.refined.md"));
    const bytes = readFileSync(tracked);
    expect(tidy(pandoc(bytes, "reject"))).toBe(tidy(pandoc(original, "reject")));
    expect(tidy(pandoc(bytes, "accept"))).toBe(tidy(pandoc(original, "accept")).replace("may claim", "could claim"));
  });

  test("has its comments taken as feedback, and what was not read named", async () => {
    const { result, store, calls } = await wordRun();
    expect(calls("revise")[0].prompt).toContain("Ann, on “We lose 90 slots a week.”: Finance says 120");
    expect(calls("revise")[0].prompt).not.toContain("Floor price");
    const report = await reportRun(result.runId, { store });
    expect(report.feedback[0]).toMatchObject({ from: "Ann", section: "problem" });
    expect(reportMarkdown(report)).toContain("Finance says 120");
    for (const named of [/read as accepted \(by Bob\)/, /hidden text/, /1 picture/, /headers and footers/])
      expect(result.warnings.join("\n")).toMatch(named);
  });

  test("that cannot be edited comes back as a new file, with a warning", async () => {
    const macros = withParts(await planFile(), {
      "[Content_Types].xml": (xml) => xml.replace("document.main", "macroEnabled.main"),
    });
    const folder = scratch({ "plan.docm": macros });
    const { result } = await runScripted(swapping("may claim", "could claim", 18), {
      crew: crew(),
      input: join(folder, "plan.docm"),
    });
    expect(result.warnings.join()).toContain("could not be tracked");
    expect(part(readFileSync(join(folder, "plan.refined.docx")))).toContain("could claim");
  });

  test("is not accepted before the writer has seen its comments", async () => {
    const input = join(scratch({ "plan.docx": await planFile() }), "plan.docx");
    const script = { ...swapping("may claim", "could claim", 18), review: { addressed: "no" } };
    const { calls } = await runScripted(script, { crew: panelCrew({ metrics: {}, maxIterations: 1 }), input });
    expect(calls("revise")).toHaveLength(1);
  });

  test("can be exported after it has gone, from a fork too", async () => {
    const { result, store, folder, tracked, server } = await wordRun();
    rmSync(join(folder, "plan.docx"));
    expect((await exportRun(result.runId, { store })).bytes).toEqual(readFileSync(tracked));
    const last = (await listCheckpoints(result.runId, { store })).at(-1);
    const fork = await forkRun(result.runId, last.id, {
      ...server.options,
      store,
      crew: crew(),
      decision: { type: "approve" },
    });
    expect(part((await exportRun(fork.runId, { store })).bytes)).toContain('w:author="Quorate"');
  });

  test("goes on from a colleague's copy: their text, their comments, and the proposals that they resolved", async () => {
    const { result, store, folder, tracked, resume } = await wordRun("could claim [proposed: at times]", {
      pause: true,
    }).then(async (run) =>
      run.result.text.includes("proposed") ? run : { ...run, result: await run.resume({ type: "continue" }) },
    );
    const comment = '<w:comment w:id="70" w:author="Cy"><w:p><w:r><w:t>Say who.</w:t></w:r></w:p></w:comment>';
    const back = withParts(readFileSync(tracked), {
      "word/document.xml": (xml) =>
        xml.replace("Staff see the result.</w:t>", 'Nurses see it.</w:t><w:commentReference w:id="70"/>'),
      "word/comments.xml": (xml) => xml.replace("</w:comments>", `${comment}$&`),
    });
    writeFileSync(join(folder, "back.docx"), back);
    const decision = await editDecision(join(folder, "back.docx"), result.runId, store, () => {});
    expect(decision).toMatchObject({ text: result.text.replace("Staff see the result.", "Nurses see it.") });
    await resume(decision);
    const { feedback } = await reportRun(result.runId, { store });
    expect(feedback.filter(({ source }) => source === "user").map(({ from }) => from)).toEqual(["Ann", "Cy"]);

    const resolved = withParts(back, {
      "word/comments.xml": (xml) => xml.replace(/<w:p>(?=(?:(?!<w:p>).)*To accept it)/, '<w:p w14:paraId="0A">'),
      "word/commentsExtended.xml": () =>
        '<w15:commentsEx xmlns:w15="urn:w15"><w15:commentEx w15:paraId="0A" w15:done="1"/></w15:commentsEx>',
    });
    writeFileSync(join(folder, "back.docx"), resolved);
    expect(await editDecision(join(folder, "back.docx"), result.runId, store, () => {})).toMatchObject({
      text: expect.stringContaining("could claim at times one slot"),
    });
  });
});

describe("a Word file that comes back", () => {
  const paused = async (script: object) => {
    const input = join(scratch({ "plan.docx": await planFile() }), "plan.docx");
    const run = await runScripted(script, { crew: crew(), input, pause: true });
    const result = run.result.text.includes("could claim") ? run.result : await run.resume({ type: "continue" });
    const word = async () => (await exportRun(result.runId, { store: run.store })).bytes;
    return { ...run, result, word };
  };

  test("has a repeated remark taken as new, once, and written back", async () => {
    const { result, resume, store, word } = await paused(swapping("may claim", "could claim", 18));
    const [old] = (await docxToMarkdown(await word(), "a.docx")).comments;
    const comments = [{ ...old, quote: "Staff see the result." }, old];
    for (const more of ["", "\nMore.\n"]) await resume({ type: "edit", text: result.text + more, comments });
    const { feedback } = await reportRun(result.runId, { store });
    expect(feedback.filter(({ from }) => from === "Ann").map(({ section }) => section)).toEqual(["problem", "flow"]);
    expect((await docxToMarkdown(await word(), "a.docx")).comments).toEqual(comments.toReversed());
  });

  test("loses the reason for a change that was rejected", async () => {
    const script = swapping("may claim", "could claim", 18);
    const revise = ({ count }) => (count === 0 ? script.revise : { parts: [{ edit: "b1-b18", swaps: [] }] });
    const { result, resume, word } = await paused({ ...script, revise });
    const reasons = async () => part(await word(), "word/comments.xml").match(/"Quorate"/g)?.length ?? 0;
    expect(await reasons()).toBe(1);
    for (const words of ["may claim", "might claim"])
      await resume({ type: "edit", text: result.text.replace("could claim", words) });
    expect(part(await word())).toContain("might");
    expect(await reasons()).toBe(0);
  });
});

describe("a Markdown input", () => {
  const MARKED = `${NOTE}\nWe aim at [proposed: 40%]. [open question: Who pays?]\n\n<script>alert(1)</script>\n`;
  const runTo = async (name: string, text = MARKED) => {
    const folder = scratch();
    const run = await runScripted(
      { review: {} },
      { crew: panelCrew({ metrics: {} }), input: { text }, out: join(folder, name) },
    );
    expect(readdirSync(folder)).toEqual([name]);
    return { ...run, bytes: readFileSync(run.result.output) };
  };

  test.skipIf(!hasPandoc)("is real Word under a .docx name", async () => {
    const { bytes } = await runTo("boss.docx");
    expect(pandoc(bytes, "accept")).toMatch(/^## Summary$[\s\S]*We aim at 40%\.\n/m);
    expect(pandoc(bytes, "all", "markdown")).toMatch(/Open question: Who pays.*Proposed: 40%/);
    expect(part(bytes)).toMatch(/<w:highlight w:val="yellow"\/><\/w:rPr><w:t [^>]*>40%</);
  });

  test("is a clean page under an .html name", async () => {
    const page = (await runTo("boss.html")).bytes.toString();
    expect(page).toMatch(/<mark[^>]*>40%<\/mark>[\s\S]*Questions still open[\s\S]*<li>Who pays\?/);
    expect(page).not.toMatch(/<script|\[proposed|\[open/);
  });

  test("keeps an embedded picture in the output, and out of every prompt", async () => {
    const picture = `![Flow](data:image/png;base64,${Buffer.concat([PNG, Buffer.alloc(3000)]).toString("base64")})`;
    const { bytes, result, server, store } = await runTo("note.md", `${NOTE}\n${picture}\n`);
    expect([bytes.toString(), result.text]).toEqual([
      expect.stringContaining(picture),
      expect.stringContaining(picture),
    ]);
    expect(server.calls.length).toBeGreaterThan(0);
    for (const { prompt } of server.calls) expect(prompt).not.toContain("base64");
    expect(part((await exportRun(result.runId, { store })).bytes)).toContain('descr="Flow"');
  });
});

test("an index and its files are one document, and are written back as a folder", async () => {
  const folder = scratch({
    "prd/index.md": "# Loans\n\n- [Problem](./problem.md)\n- [Risks](./risks.md)\n",
    "prd/problem.md": "# Problem\n\nLoans come back late.\n\n## Why\n\nPeople forget.\n",
    "prd/risks.md": "# Risks\n\nNumbers may be old.\n",
    "prd/notes.md": "Not linked.",
  });
  const input = join(folder, "prd");
  expect((await scoreDocument(input)).warnings).toEqual([expect.stringContaining("notes.md")]);
  const { result } = await runScripted(swapping("may be old.", "may be old.\n\n## Next steps\n\nAsk at the desk.", 7), {
    crew: crew(),
    input,
  });
  const file = (name: string, root = result.output) => readFileSync(join(root, name), "utf8");
  expect(result.output).toBe(`${input}.refined`);
  for (const name of ["problem.md", "risks.md"]) expect(file(name)).toBe(file(name, input));
  expect(file("next-steps.md")).toBe("# Next steps\n\nAsk at the desk.\n");
  expect(file("index.md")).toBe(`${file("index.md", input)}- [Next steps](./next-steps.md)\n`);
  expect(existsSync(join(result.output, "notes.md"))).toBe(false);
});
