import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { workflowCommand } from "../../src/ci/github.js";
import { quorate } from "../support/cli.js";
import { FULL_PID, PID_WITHOUT_MARKET } from "../support/documents.js";
import { scratch } from "../support/scratch.js";

function repository(files) {
  const cwd = scratch(files);
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...args], { cwd });
  const commit = () => [git("add", "-A"), git("commit", "-qm", "Change")];
  git("init", "-q", "-b", "main");
  const score = (...args) => quorate(["score", ...args], { cwd, env: { GITHUB_WORKSPACE: cwd } });
  return { cwd, git, commit, score, write: (name, text) => writeFileSync(join(cwd, name), text) };
}

test("without --judge it says what it cannot see, and where to turn", async () => {
  const { stdout } = await repository({ "a.md": FULL_PID }).score("a.md");
  expect(stdout.replace(/\s+/g, " ")).toMatch(
    /headings and patterns.*are true.*agree.*say anything.*--judge.*quorate review/,
  );
});

test("an empty list of files passes", async () => {
  const { score } = repository({});
  for (const args of [[], ["", "--json"]]) expect(await score(...args)).toMatchObject({ code: 0, stdout: "" });
});

test("--min takes the place of the crew's bar", async () => {
  const { score } = repository({ "a.md": PID_WITHOUT_MARKET });
  const plain = await score("a.md", "--json");
  const { overall } = plain.json().scores;
  expect([plain.code, (await score("a.md", "--min", `${overall}`)).code]).toEqual([1, 0]);
  const short = await score("a.md", "--min", "1", "--min", "completeness=100", "--json");
  expect([short.code, short.json().failures]).toEqual([1, [expect.stringMatching(/^completeness is .* of 100/)]]);
  for (const min of ["101", "high", "nothing=5"]) expect((await score("a.md", "--min", min)).code).toBe(2);
});

test("--baseline fails only on what got worse, follows a move, and holds a new file to the bar", async () => {
  const old = PID_WITHOUT_MARKET.replace("# Slot Saver", "# Old");
  const { cwd, commit, score, write } = repository({ "docs/poor.md": old, "docs/good.md": FULL_PID });
  commit();
  renameSync(join(cwd, "docs/poor.md"), join(cwd, "moved é.md"));
  commit();
  write("moved é.md", `\n\n${old}`);
  write("docs/good.md", PID_WITHOUT_MARKET);
  write("new.md", PID_WITHOUT_MARKET);
  const { code, stdout } = await score("moved é.md", "docs/good.md", "new.md", "--baseline", "HEAD~1", "--json");
  const [moved, worse, added] = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(code).toBe(1);
  expect(moved).toMatchObject({ passed: true, baseline: { scores: moved.scores, newFindings: [] } });
  expect(worse).toMatchObject({
    passed: false,
    failures: expect.arrayContaining([expect.stringMatching(/^overall fell/)]),
  });
  expect(added).toMatchObject({ passed: false, baseline: { scores: null } });
  expect((await score("moved é.md", "new.md", "--baseline", "HEAD~1", "--min", "10")).code).toBe(0);
  expect(await score("new.md", "--baseline", "nowhere")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("fetch-depth"),
  });
});

test("--baseline compares a folder with the whole earlier folder", async () => {
  const { cwd, commit, score } = repository({});
  cpSync("examples/skill/release-notes", join(cwd, "release-notes"), { recursive: true });
  const main = join(cwd, "release-notes/SKILL.md");
  writeFileSync(main, `${readFileSync(main, "utf8")}\nSee [the script](scripts/commits.sh).\n`);
  commit();
  const args = ["release-notes", "--crew", "skill", "--baseline", "HEAD", "--json"];
  const same = (await score(...args)).json();
  expect(same).toMatchObject({ passed: true, baseline: { scores: same.scores, newFindings: [] } });
  rmSync(join(cwd, "release-notes/scripts"), { recursive: true });
  expect((await score(...args)).json().passed).toBe(false);
});

test("--baseline compares a document that is split over a folder", async () => {
  const parts = { "pid/index.md": "# Plan\n\n- [Goals](goals.md)\n", "pid/goals.md": "# Goals\n\nHalve the wait.\n" };
  const { commit, score, write } = repository(parts);
  commit();
  expect((await score("pid", "--baseline", "HEAD")).stdout).toMatch(/^pid is no worse/);
  write("pid/goals.md", "# Goals\n\nTBD\n");
  expect((await score("pid", "--baseline", "HEAD")).stdout).toMatch(/^pid is worse/);
});

test("an annotation cannot be broken by its text", () => {
  expect(
    workflowCommand({ level: "error", file: "a,b.md", line: 3, title: "x: y", message: "5%\n::error::no" }),
  ).toMatch(/^::error file=\S*a%2Cb\.md,line=3,title=x%3A y::5%25%0A::error::no$/);
});

test("the documented workflow's step passes with no changed document, and annotates one that got worse", async () => {
  const [, workflow] = /```yaml\n(.*?)```/s.exec(readFileSync("docs/ci.md", "utf8"));
  const main = join(process.env.QUORATE_TEST_DIST, "cli/main.js");
  const step = parse(workflow).jobs.score.steps.at(-1).run.replace("npx quorate", `"${process.execPath}" "${main}"`);
  const { cwd, git, commit, write } = repository({ "docs/a plan.md": FULL_PID, "docs/gone.md": "# Gone\n" });
  commit();
  git("rm", "-q", "docs/gone.md");
  commit();
  const env = { ...process.env, GITHUB_WORKSPACE: cwd };
  const run = () =>
    execFileSync("bash", ["-eo", "pipefail", "-c", step], { cwd, env, encoding: "utf8", stdio: "pipe" });
  expect(run()).toBe("");
  write("docs/a plan.md", PID_WITHOUT_MARKET);
  commit();
  const stdout = expect.stringMatching(
    /^::error file=docs\/a plan\.md,line=1,title=quorate pid::.* is worse than.*\n::error .*Market/is,
  );
  expect(run).toThrow(expect.objectContaining({ stdout }));
});

test("--baseline fails a threshold that is missed by more", async () => {
  const crew =
    "name: links\nagents: { w: { prompt: You write. } }\nagent: w\nmeasures: { broken: ./broken.mjs }\ngate: { thresholds: { broken: { max: 0 } } }\n";
  const measure = 'export default ({ text }) => ({ value: text.split("dead").length - 1 });\n';
  const { commit, score, write } = repository({
    "crew.yaml": crew,
    "broken.mjs": measure,
    "a.md": "# A\n\ndead dead\n",
  });
  commit();
  const failures = async (text) => {
    write("a.md", text);
    return (await score("a.md", "--crew", "crew.yaml", "--baseline", "HEAD", "--json")).json().failures;
  };
  expect(await failures("# A\n\ndead\n")).toEqual([]);
  expect(await failures("# A\n\ndead dead dead\n")).toEqual(["broken went from 2 to 3, and must be ≤ 0."]);
});

test("a finding in a document that is split over a folder is placed in its own file", async () => {
  const { score } = repository({
    "pid/index.md": "# Plan\n\n## Contents\n\n- [Goals](goals.md)\n- [Risks](risks.md)\n- [Scope](scope.md)\n",
    "pid/goals.md": "\nGoals\n=====\n\nHalve the wait by TBD.\n\n\n",
    "pid/risks.md": "The owner is TBD.\n",
    "pid/scope.md": "## Scope\n\nOne shop.\n\nThe rest is TBC.\n",
  });
  const { stdout } = await score("pid", "--format", "github");
  expect(stdout).toMatch(/^::error file=pid\/index\.md,line=1,/);
  expect(
    [...stdout.matchAll(/file=(\S+),line=(\d+),title=placeholders/g)].map(([, file, line]) => `${file}:${line}`),
  ).toEqual(["pid/goals.md:5", "pid/risks.md:1", "pid/scope.md:5"]);
});
