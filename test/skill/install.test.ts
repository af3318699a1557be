import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scoreDocument } from "../../src/index.js";
import { quoteFrontMatter } from "../../src/packs/skill/quote-front-matter.js";
import { measureOf, subjectOf } from "../plan/subject.js";
import { runScripted } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const SKILL = `---\nname: loans\ndescription: Lists overdue loans for the desk. Use when asked which tools are late.\n---\n
# Loans\n\n1. Read the list of loans from the desk.\n2. Name the late ones.\n\nExample: ${Array.from({ length: 80 }, (_, n) => `w${n}.`).join(" ")}\n`;
const folderOf = (files: Record<string, string>) =>
  subjectOf({
    main: "SKILL.md",
    files: { "SKILL.md": SKILL, ...files },
    folder: { name: "loans", binaries: {}, executable: [] },
  });
const PASS = { yes: true, quote: "Read the list of loans from the desk." };

async function install(text: string, script: object, files = {}) {
  const root = scratch({ "loans/SKILL.md": text, ...files });
  const run = await runScripted(script, { crew: "skill", input: join(root, "loans"), install: join(root, "skills") });
  return { ...run, installed: join(root, "skills/loans/SKILL.md") };
}

it.each([
  ["stands", {}],
  ["is declined by the writer", { declined: [{ feedback: "f1", reason: "It is fine." }] }],
])("installs nothing while the critic's must %s, whatever the score", async (_, more) => {
  const review = { ...PASS, addressed: "no", feedback: [{ priority: "must", text: "The command fails." }] };
  const revise = ({ count }) => ({ text: `${SKILL}\nTry ${"again ".repeat(count + 1)}.\n`, ...more });
  const { result, installed } = await install(SKILL, { review, revise, verify: {}, compare: { prefers: "neither" } });
  expect(result.scores.overall).toBeGreaterThan(7);
  expect([result.status, existsSync(installed)]).toEqual(["waiting", false]);
});

it.each([
  ["revises", `${SKILL}\nTry again.\n`],
  ["changes nothing", SKILL],
])("installs nothing when the writer declines a must and %s, though the critic votes complete", async (_, text) => {
  const review = { ...PASS, vote: "complete", addressed: "no", feedback: [{ priority: "must", text: "It fails." }] };
  const revise = () => ({ text, declined: [{ feedback: "f1", reason: "It is fine." }] });
  const { result, installed } = await install(SKILL, { review, revise, verify: {}, compare: { prefers: "neither" } });
  expect([result.status, existsSync(installed)]).toEqual(["waiting", false]);
  if (text !== SKILL)
    expect(result.openFeedback).toMatchObject([{ text: "It fails.", declinedBecause: "It is fine." }]);
});

it.each([
  ["is absent", {}],
  ["lacks the flag", { "loans/scripts/late.py": 'parser.add_argument("--days")\n' }],
])("installs nothing while a command's script %s", async (_, files) => {
  const text = `${SKILL}\n\`\`\`sh\npython3 scripts/late.py --format json\n\`\`\`\n`;
  const { result, installed } = await install(text, { review: PASS, revise: text, verify: {} }, files);
  expect([result.status, existsSync(installed)]).toEqual(["waiting", false]);
  expect(result.openFeedback).toMatchObject([{ priority: "must", text: expect.stringContaining("scripts/late.py") }]);
});

it.each([
  ["Run `$CLAUDE_SKILL_DIR/scripts/gone.sh`.", true],
  ["Run the project's `scripts/build.sh`.", false],
  ["Create `scripts/check.py`.", false],
  ["Read [the rules](rules.md).", false],
  ["Run scripts/late.py and then git log --oneline.", false],
  ["`scripts/late.py $(git log --oneline) -- ls --all`", false],
  ["`scripts/late.py --days 3`", false],
  ["`scripts/late.py --weeks 3`", true],
])("for %s, a must is %s", async (line, blocks) => {
  const scripts = { "scripts/late.py": "from options import parser\n", "scripts/options.py": 'add("--days")\n' };
  const subject = folderOf({ "SKILL.md": `${SKILL}\n${line}\n`, ...scripts });
  const results = await Promise.all(["skillReferences", "skillCommands"].map((name) => measureOf(name, subject)));
  expect(results.flatMap(({ findings }) => findings).some(({ priority }) => priority === "must")).toBe(blocks);
});

const ASKED = "[open question: What does it do? Use when asked which tools are late at the desk?]";

it.each([
  ["a script", SKILL, { "loans/scripts/get.sh": 'URL="[open question: Which address?]"\n' }, "scripts/get.sh"],
  ["the description", SKILL.replace(/description: .*/, `description: "${ASKED}"`), {}, "skillFrontMatter"],
])("installs nothing until a question in %s is answered", async (_, text, files, fault) => {
  const { result, resume, installed } = await install(text, { review: PASS }, files);
  expect(result.pending?.prompt).toContain("cannot be installed");
  const refused = await resume({ type: "approve" });
  expect([refused.status, refused.exitReason, existsSync(installed)]).toEqual(["stopped", "needs_input", false]);
  expect(refused.message).toMatch(new RegExp(`${fault}.*Answer q1 “`));
  const answered = await resume({ type: "approve", answers: { q1: "Lists late loans. Use when asked for them." } });
  expect([answered.status, existsSync(installed)]).toEqual(["accepted", true]);
});

it("installs once the must is fixed", async () => {
  const review = [{ ...PASS, feedback: [{ priority: "must", text: "The command fails." }] }, PASS];
  const { result, installed } = await install(SKILL, { review, revise: `${SKILL}\nFixed.\n`, verify: {} });
  expect(result).toMatchObject({ status: "accepted", iterations: 1 });
  expect(readFileSync(installed, "utf8")).toContain("Fixed.");
});

it("asks before it installs a skill with markers, and leaves those in its code alone", async () => {
  const example = "Write `[NEEDS CLARIFICATION: what]` for a gap.\n";
  const text = `${SKILL}\nAllow [proposed: three days]. [open question: Which desk?]\n\n${example}`;
  const { result, resume, installed } = await install(text, { review: PASS });
  expect([result.status, result.pending?.reason, existsSync(installed)]).toEqual(["waiting", "approval", false]);
  await resume({ type: "approve" });
  expect(readFileSync(installed, "utf8")).toBe(`${SKILL}\nAllow three days.\n\n${example}`);
});

it("names a new folder after its skill, and overwrites no other", async () => {
  const root = scratch();
  const options = { crew: "skill", input: undefined, brief: "List late loans.", out: join(root, "{name}") };
  const generate = async () => (await runScripted({ review: PASS, revise: SKILL, verify: {} }, options)).result.output;
  expect([await generate(), await generate()]).toEqual([join(root, "loans"), join(root, "loans.refined/loans")]);
  expect((await scoreDocument(join(root, "loans"), { crew: "skill" })).passed).toBe(true);
});

it("names a documented flag that its script does not take", async () => {
  const steps = "\n```sh\npython3 scripts/late.py loans.csv --days 3 \\\n  --format json | sort --reverse\n```\n";
  const subject = folderOf({ "SKILL.md": SKILL + steps, "scripts/late.py": 'parser.add_argument("--days")\n' });
  const { value, findings } = await measureOf("skillCommands", subject);
  expect([value, ...findings.map(({ message }) => message)]).toEqual([
    50,
    expect.stringContaining("called with --format"),
  ]);
});

it.each([
  `sk-ant-api03-${"0".repeat(24)}`,
  `ghp_${"a".repeat(36)}`,
  "API_KEY=abc123def456ghi789",
  "token: REPLACE-with-key-1",
  "xoxb-0000-0000-0000-0000",
  "token: xoxb-1234-5678-abcd",
  "sk-proj-1111-2222-3333-4444-5555",
  "api_key: my-api-key-v2-here",
  "Bearer test_token_12345",
  "postgres://user:password123@localhost/db",
  '"-----BEGIN PRIVATE KEY-----\\n...\\n-----END PRIVATE KEY-----"',
  "-----BEGIN RSA PRIVATE KEY-----\n...",
])("takes %s for a blank, and no secret", async (line) => {
  expect((await measureOf("skillSecrets", folderOf({ "references/keys.md": line }))).value).toBe(0);
});

it("quotes a value that only looks like a list, and leaves a real list", () => {
  const text = `\ufeff${SKILL.replace("---\n\n", "argument-hint: [file] [profile]\ntags: [a, b]\n---\n\n")}`;
  const fixed = quoteFrontMatter(folderOf({ "SKILL.md": text }));
  expect(fixed).toMatchObject({
    artifact: { files: { "SKILL.md": text.replace("[file] [profile]", '"[file] [profile]"') } },
  });
});
