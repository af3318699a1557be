import { basename, join, relative } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { runCrew } from "../../src/index.js";
import { quorate } from "../support/cli.js";
import { filesIn, jobFor, serve } from "./jobs.js";
import { readRequest, steadyReply } from "./steady-model.js";

const ESCAPES = "\u001b]0;title\u0007\u001b[2J\u009b31m";
const MARKUP = "<script>alert(window)</script> | <img src=x onerror=alert(window)>";

test("a model's file names and folder name cannot leave the output folder", async () => {
  const job = jobFor("skill");
  const paths = [
    "../above.md",
    "references/../../above.md",
    join(job.cwd, "absolute.md"),
    "..\\above.md",
    "references/kept.md",
  ];
  const server = await serve((request) => {
    const reply = steadyReply(request);
    if (readRequest(request).task !== "outline") return reply;
    const frontMatter = { ...reply.frontMatter, name: "../../renamed" };
    return { ...reply, frontMatter, files: paths.map((path) => ({ path, notes: "Notes." })) };
  });
  const before = filesIn(job.cwd);
  await runCrew({
    crew: "skill",
    brief: "Brew coffee.",
    out: job.out,
    store: "memory",
    editing: "sections",
    ...server.options,
  });
  const added = Object.keys(filesIn(job.cwd)).filter((path) => !(path in before));
  expect(added.map((path) => relative(job.out, join(job.cwd, path)))).toEqual(["SKILL.md", "references/kept.md"]);
});

test("a keyword that looks like a formula or markup stays text in the CSV and in tables", async () => {
  const job = jobFor("seo-research");
  const keywords = ["=sum(a) cold brew", "@cold brew at", "cold brew | piped", "cold brew <script>"];
  const server = await serve((request) => {
    const reply = steadyReply(request);
    for (const cluster of reply.clusters ?? []) {
      cluster.name = `=${cluster.name} | <script>`;
      cluster.keywords.unshift(...keywords.map((keyword) => ({ ...cluster.keywords[0], keyword })));
    }
    return reply;
  });
  await runCrew({ ...job.options, ...server.options });
  const files = Object.entries(filesIn(join(job.cwd, "out")));
  const cells = files
    .filter(([name]) => name.endsWith(".csv"))
    .flatMap(([, text]) => parse(text, { bom: true }).flat());
  expect(cells.join()).toContain("searches");
  expect(cells.filter((cell) => /^[=@+-]/.test(cell))).toEqual([]);
  for (const [name, text] of files.filter(([each]) => each.endsWith(".md"))) {
    expect(text, basename(name)).not.toMatch(/(?<!\\)<script/);
    for (const table of text.match(/(?:^\|.*\n)+/gm) ?? []) {
      const widths = table
        .trim()
        .split("\n")
        .map((row) => row.split(/(?<!\\)\|/).length);
      expect(new Set(widths).size, table).toBe(1);
    }
  }
});

test("escapes and markup in replies stay text in the terminal and in the report", async () => {
  const job = jobFor("pid");
  const server = await serve((request) => {
    const reply = steadyReply(request);
    const said = `Mind ${ESCAPES} ${MARKUP}`;
    const notes = { reason: said, objections: [said], description: said, rationale: said };
    const questions = [{ for: null, text: `${said}?` }];
    return { ...reply, ...notes, questions, ...(reply.text && { text: `${reply.text}\n\n${said}` }) };
  });
  const options = { ...job, env: server.env };
  const ran = await quorate(job.args, options);
  const [, id] = /quorate \w+ ([0-9a-f]{10})/.exec(ran.stdout);
  const report = await quorate(["report", id, "--store", job.store], options);
  for (const { stdout, stderr } of [ran, report]) {
    expect(stdout).toContain("Mind");
    for (const control of ["\u001b", "\u0007", "\u009b"]) expect(stdout + stderr).not.toContain(control);
  }
  expect(report.stdout.replace(/^(`{3,}).*\n[\s\S]*?\n\1$/gm, "")).not.toMatch(/(?<!\\)<(script|img)/);
});
