// npm run bench:quality -- FOLDER [--model NAME] [--judge NAME] [--max-iterations N] [--out DIR]
// Compares the pid crew with one "improve this PID" prompt on the same model. Run again, it goes on where it stopped.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { readText } from "../../src/document/decode.js";
import { assess } from "./assess.js";
import { crew, type Entry, prompt, type Setup } from "./contestants.js";
import { type Contestant, judge, type Verdict } from "./judge.js";

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: "string" },
    judge: { type: "string" },
    "max-iterations": { type: "string" },
    out: { type: "string" },
  },
});
const [folder] = positionals;
if (!folder) throw new Error("Name a folder of PIDs in Markdown.");
const { env } = process;
const model = values.model ?? env.QUORATE_MODEL;
const maxIterations = Number(values["max-iterations"]) || undefined;
const setup: Setup = { model, baseUrl: env.OPENAI_BASE_URL, apiKey: env.OPENAI_API_KEY, maxIterations };
const out =
  values.out ?? join(".quorate", "quality", `${model ?? "default"}-${maxIterations ?? "all"}`.replace(/[^\w.-]/g, "_"));
mkdirSync(out, { recursive: true });

async function entryOf(file: string, text: string, name: string, contest: typeof crew): Promise<Entry> {
  const path = join(out, file.replace(/\.md$/, `.${name}`));
  if (!existsSync(`${path}.json`)) {
    console.error(`${file}: ${name}`);
    const entry = await contest(text, setup);
    writeFileSync(`${path}.md`, entry.text);
    writeFileSync(`${path}.json`, JSON.stringify(entry));
  }
  return JSON.parse(readFileSync(`${path}.json`, "utf8"));
}

async function verdictOf(
  file: string,
  text: string,
  texts: Record<Contestant, string>,
  first: Contestant,
): Promise<Verdict> {
  const path = join(out, file.replace(/\.md$/, `.${values.judge?.replace(/[^\w.-]/g, "_")}.${first}-first.json`));
  if (!existsSync(path)) {
    console.error(`${file}: judging, ${first} first`);
    writeFileSync(path, JSON.stringify(await judge(text, texts, first, { ...setup, model: values.judge }), null, 2));
  }
  return JSON.parse(readFileSync(path, "utf8"));
}

const judged: { file: string; verdicts: Verdict[] }[] = [];
const rows: { file: string; by: string; figures: number[]; end: string }[] = [];
for (const file of readdirSync(folder).filter((name) => name.endsWith(".md"))) {
  const { text } = readText(join(folder, file));
  const entries = {
    author: { text, end: "", tokens: [0, 0], seconds: 0 } satisfies Entry,
    crew: await entryOf(file, text, "crew", crew),
    prompt: await entryOf(file, text, "prompt", prompt),
  };
  if (values.judge) {
    const texts = { crew: entries.crew.text, prompt: entries.prompt.text };
    const verdicts = [await verdictOf(file, text, texts, "crew"), await verdictOf(file, text, texts, "prompt")];
    judged.push({ file, verdicts });
  }
  for (const [by, entry] of Object.entries(entries)) {
    const { lost, added, filled, marked, score } = await assess(text, entry.text);
    rows.push({
      file,
      by,
      figures: [lost, added, filled, marked, score, ...entry.tokens, Math.round(entry.seconds)],
      end: entry.end,
    });
  }
}
const means = ["author", "crew", "prompt"].map((by) => {
  const own = rows.filter((row) => row.by === by);
  const mean = (column: number): number => own.reduce((sum, row) => sum + (row.figures[column] ?? 0), 0) / own.length;
  return {
    file: "**Mean**",
    by,
    figures: own[0]?.figures.map((_, column) => +mean(column).toFixed(column < 5 ? 1 : 0)) ?? [],
    end: "",
  };
});

console.log(
  "| Document | By | Facts lost | Unsupported added | Sections filled | Marked | Score | Tokens in | Tokens out | Seconds | End |",
);
console.log(`|${"---|".repeat(11)}`);
for (const { file, by, figures, end } of [...rows, ...means])
  console.log(`| ${[file, by, ...figures, end].join(" | ")} |`);

if (values.judge) {
  console.log("\n| Document | Crew preferred, as author | As decision-maker | Crew's faults | Prompt's faults |");
  console.log(`|${"---|".repeat(5)}`);
  for (const { file, verdicts } of [
    ...judged,
    { file: "**All**", verdicts: judged.flatMap((each) => each.verdicts) },
  ]) {
    const wins = (role: "author" | "decisionMaker"): string =>
      `${verdicts.filter((verdict) => verdict[role] === "crew").length} of ${verdicts.length}`;
    // The mean of the two orders.
    const faults = (by: Contestant): number => verdicts.flatMap((verdict) => verdict.faults[by]).length / 2;
    console.log(`| ${[file, wins("author"), wins("decisionMaker"), faults("crew"), faults("prompt")].join(" | ")} |`);
  }
}
