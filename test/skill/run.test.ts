import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { defineCrew, scoreDocument } from "../../src/index.js";
import { quorate } from "../support/cli.js";
import { runScripted, scoring, wantsMore } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const EXAMPLE = "examples/skill/release-notes";
const DIMENSIONS = ["specCompliance", "contentQuality", "userExperience", "maintainability", "security"];
const FRONT = { name: "loans", description: "Lists overdue loans for the desk. Use when asked which tools are late." };
const OUTLINE = { title: "Loans", frontMatter: FRONT, outline: [{ heading: "Steps", notes: "What to do." }] };
const STEPS = `1. Read the list of loans from the desk.\n2. Name the late ones.\n\nExample: ${Array.from({ length: 80 }, (_, n) => `w${n}.`).join(" ")}`;

/** The skill crew's gate and exits, with every dimension set by the last `Q69` in SKILL.md, which scores 6.9. */
const stated = defineCrew({
  extends: "skill",
  measures: { stated: ({ text }) => ({ value: Number([...text.matchAll(/\bQ(\d+)/g)].at(-1)?.[1]) }) },
  metrics: Object.fromEntries(DIMENSIONS.map((name) => [name, { measuredShare: 1, measures: { stated: 1e9 } }])),
});
const review = wantsMore("steps");
const skillAt = (score: number, name = "loans") =>
  `---\nname: ${name}\ndescription: ${FRONT.description}\n---\n\n# Loans\n\n## Steps\n\n${STEPS} Q${score}\n`;
const read = (...path: string[]) => readFileSync(join(...path), "utf8");

function generate(scores: number[], options = {}, outline: object = OUTLINE) {
  const write = ({ current, count }) => `${current || STEPS} Q${scores[count]}`;
  return runScripted(
    { outline, review, write },
    { crew: stated, input: undefined, brief: "List late loans.", ...options },
  );
}

function improve(files: Parameters<typeof scratch>[0], script = {}, options = {}) {
  const root = scratch(files);
  const input = join(root, readdirSync(root)[0] ?? "");
  return runScripted({ review, ...script }, { crew: stated, input, ...options });
}

describe("exits", () => {
  it.each([
    [[70], "accepted", "quality_threshold", 7],
    [[69, 70], "accepted", "quality_threshold", 7],
    [[49], "rejected", "below_minimum", 4.9],
    [[50, 60, 69], "waiting", "max_iterations", 6.9],
    [[65, 59], "waiting", "regression", 6.5],
    [[65, 60], "waiting", "no_improvement", 6.5],
    [[65, 65], "waiting", "no_improvement", 6.5],
  ])("from a brief, scores of %j end %s by %s", async (scores, status, exitReason, overall) => {
    const { result } = await generate(scores);
    expect(result).toMatchObject({ status, exitReason, iterations: scores.length, scores: { overall } });
    expect(result.text.trimEnd().endsWith(`Q${overall * 10}`)).toBe(true);
  });

  it("revises an input under 5.0 before it rejects it, and can then restart", async () => {
    const write = ({ current, count }) => `${current || STEPS} Q${[49, 70][count]}`;
    const { result, resume } = await improve({ "loans/SKILL.md": skillAt(30) }, { write, outline: OUTLINE });
    expect(result).toMatchObject({ status: "rejected", exitReason: "below_minimum", iterations: 1 });
    expect(result.pending?.recommendation).toMatch(/restart/i);
    expect(result.openFeedback).toMatchObject([{ text: "Say more." }]);
    expect(await resume({ type: "restart", brief: "Only tools." })).toMatchObject({ status: "accepted" });
  });

  it.each([
    [{ type: "approve" }, { exitReason: "approved", iterations: 3, scores: { overall: 6.9 } }],
    [
      { type: "revise", feedback: [{ section: "steps", text: "Sort by date." }] },
      { exitReason: "quality_threshold", iterations: 4 },
    ],
    [
      { type: "restart", brief: "Only power tools." },
      { exitReason: "quality_threshold", iterations: 1 },
    ],
  ])("at the cap, a person may choose %j, and only then is it installed", async (decision, outcome) => {
    const install = scratch();
    const { resume, server } = await generate([50, 60, 69, 80], { install });
    expect(readdirSync(install)).toEqual([]);
    const before = server.calls.length;
    const result = await resume(decision);
    const shown = server.calls.slice(before).filter((call) => call.task === "review");
    expect(shown).toHaveLength(decision.type === "approve" ? 0 : 1);
    expect(result).toMatchObject(outcome);
    expect(read(install, "loans/SKILL.md")).toBe(result.text);
  });

  it("asks a person when a script stays broken", async () => {
    const files = { "loans/SKILL.md": skillAt(90), "loans/scripts/a.sh": "if then\n" };
    const { result, calls } = await improve(files, { review: {}, write: "fi" });
    expect(result).toMatchObject({ status: "waiting", exitReason: "gate_escalation" });
    expect(new Set(calls("write").map((call) => call.section))).toEqual(new Set(["file:scripts/a.sh"]));
  });
});

describe("the folder", () => {
  it("keeps every file without feedback byte for byte", async () => {
    const kept = {
      "assets/logo.png": Buffer.from([0x89, 0x50, 0, 0xff, 0xfe, 13, 10]),
      "assets/latin.txt": Buffer.from("caf\xe9\r\n", "latin1"),
      "notes.md": Buffer.from("\ufeff#Notes\r\n\r\nNo final line end  "),
    };
    const files = Object.fromEntries(Object.entries(kept).map(([path, bytes]) => [`loans/${path}`, bytes]));
    const text = skillAt(60).replaceAll("\n", "\r\n");
    const install = scratch();
    const { result } = await improve({ ...files, "loans/SKILL.md": text }, { write: scoring(70) }, { install });
    for (const folder of [result.output ?? "", join(install, "loans")]) {
      for (const [path, bytes] of Object.entries(kept)) expect(readFileSync(join(folder, path))).toEqual(bytes);
      expect(read(folder, "SKILL.md")).toBe(text.replace("Q60", "Q60 Q70"));
    }
    expect((await scoreDocument(result.output ?? "", { crew: stated })).passed).toBe(true);
  });

  it("keeps a model's file names inside it", async () => {
    const root = scratch();
    const paths = ["../up.md", "a/../../up.md", join(root, "absolute.md"), "..\\up.md", "references/fees.md"];
    const outline = {
      ...OUTLINE,
      frontMatter: { ...FRONT, name: "../loans" },
      files: paths.map((path) => ({ path, notes: "" })),
    };
    const { result } = await generate([70, 70], { out: join(root, "out"), install: join(root, "skills") }, outline);
    expect(result.status).toBe("accepted");
    const files = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".md"));
    expect(files.sort()).toEqual(
      ["out", "skills/loans"].flatMap((at) => [`${at}/SKILL.md`, `${at}/references/fees.md`]),
    );
  });

  it("does not write a file that feedback places outside it", async () => {
    const script = {
      review: { feedback: [{ text: "Move the fees." }] },
      place: { newFile: "../fees.md" },
      write: scoring(60),
    };
    const { result, calls } = await improve({ "loans/SKILL.md": skillAt(60) }, script);
    expect(calls("place")).toHaveLength(1);
    expect(calls("write").filter((call) => call.section?.startsWith("file:"))).toEqual([]);
    expect(existsSync(join(result.output ?? "", "../fees.md"))).toBe(false);
  });

  it("replaces an installed skill only by force, and says so before any call", async () => {
    const install = scratch({ "loans/SKILL.md": "Mine" });
    const files = { "loans/SKILL.md": skillAt(70) };
    await expect(improve(files, { review: undefined }, { install })).rejects.toThrow(/--force/);
    await expect(generate([70], { install })).rejects.toThrow(/--force/);
    expect(read(install, "loans/SKILL.md")).toBe("Mine");
    await improve(files, {}, { install, force: true });
    expect(read(install, "loans/SKILL.md")).toBe(skillAt(70));
  });

  it.each([
    ["a bad name", "loans", skillAt(70, "desk:loans")],
    ["a bad folder name", "Loans v2", skillAt(70)],
    ["no front matter", "loans", skillAt(70).replace(/^---[\s\S]*---\n\n/, "")],
  ])("mends %s in code when the writer does not", async (_, folder, text) => {
    const install = scratch();
    const script = { review: {}, write: ({ current }) => current };
    const { result } = await improve({ [`${folder}/SKILL.md`]: text }, script, { install });
    expect(result.status).toBe("accepted");
    expect(read(install, "loans/SKILL.md")).toMatch(/^---\nname: loans\ndescription: /);
  });

  it("lets the writer take a secret out of the middle of a code block", async () => {
    const secret = "q7Zk".repeat(5);
    const text = `${skillAt(70)}\n## Setup\n\n\`\`\`sh\ncd desk\nexport API_KEY=${secret}\n\`\`\`\n`;
    const script = { review: {}, write: ({ current }) => current.replace(secret, "$LOANS_KEY") };
    const { result } = await improve({ "loans/SKILL.md": text }, script);
    expect(result).toMatchObject({ status: "accepted", text: text.replace(secret, "$LOANS_KEY") });
  });
});

it("does not let a small model add prose to a script", async () => {
  const script = `${"echo loans\n".repeat(80)}if then\n`;
  const replies = { check: "Unsure", add: "- Check the argument before the list is read." };
  const files = { "loans/SKILL.md": skillAt(90), "loans/scripts/a.sh": script };
  const { result } = await improve(files, replies, { small: true });
  expect(result.exitReason).toBe("gate_escalation");
  expect(read(result.output ?? "", "scripts/a.sh")).toBe(script);
});

describe("the example", () => {
  it("gives the writer scores, gaps in order of impact, and what is kept and redone", async () => {
    const edits = { "front-matter": `---\nname: release-notes\ndescription: ${FRONT.description}\n---` };
    const script = {
      review: ({ count, items }) => ({ yes: count > 0 || items.filter((item) => item.startsWith("security")) }),
      write: ({ section, current }) => edits[section] ?? `${current}\n\n${STEPS}`,
    };
    const out = join(scratch(), "out");
    const { result, calls, eventsOf } = await runScripted(script, { crew: "skill", input: EXAMPLE, out });
    const start = result.initialScores?.overall ?? 0;
    const prompt = calls("write")[0]?.prompt ?? "";
    expect(prompt).toContain(`overall is ${start}, target 7, gap ${+(7 - start).toFixed(1)}`);
    expect(prompt).toContain("2 iterations left");
    expect(prompt).toMatch(/userExperience is 0, target 7, gap 7\. Number the steps/);
    expect([...prompt.matchAll(/^- (\w+) is \d/gm)].map(([, name]) => name)).toEqual([
      "overall",
      "userExperience",
      "specCompliance",
      "contentQuality",
      "maintainability",
    ]);
    expect(prompt).toMatch(/Redone in this try: Front matter; Instructions; Example\. Everything else is kept/);
    expect(eventsOf("edit:plan")[0]).toMatchObject({ score: start, target: 7, kept: 3 });
    expect(result).toMatchObject({ status: "accepted", iterations: 1 });
    expect(read(out, "scripts/commits.sh")).toBe(read(EXAMPLE, "scripts/commits.sh"));
    expect(statSync(join(out, "scripts/commits.sh")).mode & 0o100).toBe(0o100);
  });

  it("scores the same as a folder and as its SKILL.md", async () => {
    const [folder, file] = await Promise.all(
      [EXAMPLE, `${EXAMPLE}/SKILL.md`].map((path) => scoreDocument(path, { crew: "skill" })),
    );
    expect(folder).toMatchObject({ passed: false, measures: { skillFrontMatter: 0, skillScripts: 0 } });
    expect(file?.scores).toEqual(folder?.scores);
  });
});

it.each([
  [skillAt(70, "Loans"), 1, /lowercase letters/],
  [skillAt(70).replace("Lists", "x".repeat(1024)), 1, /at most 1024/],
  [skillAt(70).replace("name:", "plugin: desk\nname:"), 0, /Warning: the field "plugin"/],
])("`quorate score` on case %#", async (text, code, message) => {
  const result = await quorate(["score", "loans", "--crew", "skill"], { cwd: scratch({ "loans/SKILL.md": text }) });
  expect(result).toMatchObject({ code, stdout: expect.stringMatching(message) });
});
