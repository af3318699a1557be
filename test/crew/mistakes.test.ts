import { expect, it } from "vitest";
import { BASE, crewFile, refusal } from "./small-crew.js";

it.each([
  ["maxIteration: 2", 'unknown key "maxIteration". Did you mean "maxIterations"?'],
  ["agents: { a: { promt: Hi } }", 'Did you mean "prompt"?'],
  ["agents: { a: { model: x } }", "agents.a.prompt: this is required"],
  ["agent: writter", 'agent: unknown agent "writter". Did you mean "writer"?'],
  ["analyst: critik", 'Did you mean "critic"?'],
  ["panel: { reviewers: { critik: {} } }", 'unknown agent "critik"'],
  ["panel: { reviewers: { critik: null } }", 'null removes nothing: unknown name "critik". Did you mean "critic"?'],
  ["panel: { reviewers: { writer: {} } }", "the writer never votes"],
  ["panel: { reviewers: null }", "nobody can answer"],
  ["panel: { quorum: 2 }", "more than the panel"],
  ["panel: { rule: majorty }", 'Did you mean "majority"?'],
  ["metrics: { clarty: { target: 5 } }", 'unknown metric "clarty". Did you mean "clarity"?'],
  ["metrics: { clarity: { target: high } }", "metrics.clarity.target: expected a number"],
  ["metrics: { clarity: { target: 101 } }", "above the metric's max"],
  ["metrics: { clarity: { reviewers: [writer] } }", 'unknown reviewer "writer"'],
  ["metrics: { clarity: { measures: { lenght: 1 } } }", 'Did you mean "length"?'],
  ["metrics: { clarity: { checklist: { plain: { section: sumary } } } }", 'Did you mean "summary"?'],
  ["stages: { draft: { measures: { lenght: {} } } }", 'unknown measure "lenght"'],
  ["gate: { thresholds: { clarty: { min: 1 } } }", 'Did you mean "clarity"?'],
  ["gate: { thresholds: { short: { of: lenght, max: 1 } } }", 'Did you mean "length"?'],
  ["gate: { thresholds: { clarity: { advisory: true } } }", "needs min, max or both"],
  ["gate: { thresholds: { length: { min: many, max: null } } }", "expected a number"],
  ["gate: { thresholds: { length: { min: 100 } } }", "is above max"],
  ["gate: { thresholds: { length: { needs: [prodct] } } }", 'unknown input "prodct"'],
  ["gate: { ladder: [{ name: a, missed: [lenght] }] }", 'unknown threshold "lenght"'],
  ["gate: { ladder: [{ name: a, fix: magic }] }", 'unknown fix "magic"'],
  ["exits: { consensus: { action: acept } }", 'Did you mean "accept"?'],
  ["stages: { draft: { artifact: record, record: vinyl } }", 'unknown record "vinyl"'],
  ["stages: { next: { agent: writer, outlineFrom: drafts } }", 'Did you mean "draft"?'],
  ["inputs: { product: { required: [drat] } }", 'unknown stage "drat"'],
  ["agents: { writer: { tools: [serch] } }", 'Did you mean "search"?'],
  ["agents: { writer: { prompt: 'On {{prodct}}' } }", 'unknown variable "prodct". Did you mean "product"?'],
  ["agents: { writer: { prompt: 'On {{#brief}}' } }", "the template is malformed"],
  ["agents: { writer: { prompt: gone.md } }", "gone.md does not exist"],
  ["measures: { more: lenght.ts }", 'does not exist. Did you mean "length.ts"?'],
  ["pausePrompt: 'See {{previw}}'", 'Did you mean "preview"?'],
  ["agents: { gate: { prompt: Hi } }", 'keeps the name "gate"'],
  ["agents: { 2nd: { prompt: Hi } }", "starts with a letter"],
  ["mcp: { files: { args: [x] } }", "either a command or a url"],
  ["limits: { timeout: soon }", "such as 10m"],
  ["extends: other.yaml", "written twice"],
  ["name: *nobody", "has no anchor"],
  ["name: a: b", "invalid YAML"],
  ["--- {}", "second YAML document"],
])("reports %s once, with its line", async (line, expected) => {
  const message = await refusal(crewFile(`extends: base.yaml\n\n${line}\n`));
  expect(message).toContain(expected);
  // What an override leaves unanswerable is reported where it stands.
  expect(message).toMatch(expected === "nobody can answer" ? /base\.yaml:21: / : /crew\.yaml:3: /);
  expect(message).not.toContain("\n");
});

it("reports mistakes of every kind at once, each in its own file", async () => {
  const base = BASE.replace("agent: writer", "agent: author");
  const override =
    "extends: base.yaml\nagents:\n  a:\n    promt: '{{x}}'\ngate:\n  retries: lots\n  ladder:\n    - name: a\n      mised: []\n";
  const lines = (await refusal(crewFile(override, { "base.yaml": base }))).split("\n");
  expect(lines.slice(1).map((line) => /\w+\.yaml:\d+/.exec(line)[0])).toEqual([
    "base.yaml:13",
    "crew.yaml:3",
    "crew.yaml:4",
    "crew.yaml:6",
    "crew.yaml:9",
  ]);
});

it.each([
  "baseUrl: 'http://me:hunter2-x@127.0.0.1:1/v1'",
  "baseUrl: 'http://127.0.0.1:1/v1?api_key=hunter2-x'",
  "apiKeyEnv: hunter2-x",
  "apiKey: hunter2-x",
])("refuses %s without repeating the key", async (setting) => {
  const message = await refusal(crewFile(`extends: base.yaml\nagents: { writer: { ${setting} } }`));
  expect(message).toMatch(/apiKeyEnv/);
  expect(message).not.toContain("hunter2");
});

const bomb = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join("\n");

it.each([
  ["an alias bomb", `k0: &a0 x\n${bomb}`, "over the limit"],
  ["an alias of itself", "a: &a [*a]", "nested deeper"],
  ["deep brackets", `a: ${"[".repeat(200_000)}`, "nested deeper"],
  ["deep lists", `${"- ".repeat(100_000)}x`, "nested deeper"],
  ["a huge file", "# x\n".repeat(100_000), "over the limit of 256 KB"],
  ["an empty file", "# nothing\n", "holds no crew"],
  ["a binary file", new Uint8Array([0, 1, 2, 3, 0, 0, 9]), "binary"],
])("refuses %s", async (_, text, expected) => {
  expect(await refusal(crewFile(text))).toContain(expected);
});
