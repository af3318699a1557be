// Checks that time and memory grow in line with a document's size. Each figure comes from a process of its own.
// After `npm run build`: node bench/limits.mjs [SHAPE or PART]...   QUORATE_DIST names another build.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const LARGE = 2_000_000;
const MOST_GROWTH = 12;
/** Below this, a ratio says more about start-up and the garbage collector than about the code. */
const FLOOR = { ms: 150, mb: 30 };

const load = (path) => import(pathToFileURL(resolve(process.env.QUORATE_DIST ?? "dist", path)).href);
const example = readFileSync(new URL("../examples/pid/initiative.md", import.meta.url), "utf8");
const RISKS = { kind: "section", id: "risks" };
const word = (n) => n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);

/** The Nth piece of each document. */
const SHAPES = {
  ordinary: (n) => example.replace(/^# .*/, "").replace(/\.$/gm, ` in ${word(n)}.`),
  headings: (n) => `## ${["Risks", "Goals", "Task"][n % 3]} ${n}\n`,
  line: (n) => `The ${word(n)} is 12% fast and `,
  brackets: (n) => ["[[[(", "[proposed: ", "](", "{{", "]]]))"][n % 5],
  questions: (n) => `[open question: Who is ${word(n)}?]\n`,
  digits: (n) => `${n},1.`,
  figures: (n) => `- ${word(n)} costs $${n}\n`,
  rows: (n) => `| ${word(n)} | ${n} | TBD |\n`,
  backticks: (n) => ["```\n", "`a`` ", "\n```js\nx\n"][n % 3],
  blanks: (n) => (n ? "    \n" : "a"),
};

function documentOf(shape, size) {
  let text = "# Title\n\n## Risks\n\n";
  for (let n = 0; text.length < size - 1500; n++) text += SHAPES[shape](n);
  return `${text}\nEnd.\n`;
}

const scoring = (crew, set) => async (text) => {
  const { scoreDocument } = await load("run/score.js");
  await scoreDocument({ text: example }, { crew, set });
  return () => scoreDocument({ text }, { crew, set });
};

/** A whole run of the pid crew on a scripted model, then its diff and its report. */
const running = (script) => async (text) => {
  const [quorate, { scriptedModel }] = await Promise.all([load("index.js"), load("testing/index.js")]);
  const store = await quorate.openStore("memory");
  const run = async (input) => {
    const model = scriptedModel({ analyse: {}, review: {}, ...script });
    const result = await quorate.runCrew({ crew: "pid", input: { text: input }, model, store, maxIterations: 1 });
    if (result.status === "failed") throw new Error(result.message);
    await quorate.diffRun(result.runId, { store, kind: "line" });
    await quorate.reportRun(result.runId, { store });
  };
  await run(example);
  return () => run(text);
};

/** Each loads what it needs, and returns the work to time. */
const PARTS = {
  pid: scoring("pid"),
  plan: scoring("plan"),
  skill: scoring("skill"),
  article: scoring("seo-optimize", { keyword: "cold brew" }),
  async guards(before) {
    const [{ guardEdits }, { vouchedBy }] = await Promise.all([load("editing/guards.js"), load("editing/facts.js")]);
    const afters = [`${before}\nMore.`, before.slice(0, before.length * 0.6), before.replace(/\d+/g, "$&7")];
    return () => {
      const known = vouchedBy(before);
      const rules = { isKnown: (key) => known.has(key), isAuthors: (key) => known.has(key), invented: "refuse" };
      guardEdits(
        afters.map((after) => ({ target: RISKS, before, after, mayRemove: ["End."] })),
        rules,
      );
    };
  },
  async patch(text) {
    const [{ applyEdits, fitBody }, artifact] = await Promise.all([
      load("document/patch.js"),
      load("document/artifact.js"),
    ]);
    const edit = (target) => ({ target, body: fitBody(text, "Risks", 2) });
    return () =>
      applyEdits(artifact.documentOf(text), [edit(RISKS), { target: { kind: "new", title: "Costs" }, body: "Low." }]);
  },
  async asking(text) {
    const [{ askMarked, openQuestions }, { withAnswers }, { splitSections }] = await Promise.all([
      load("ledger/questions.js"),
      load("ledger/answers.js"),
      load("document/sections.js"),
    ]);
    return () => {
      const ledger = { stage: "edit", questions: [] };
      askMarked(ledger, splitSections(text));
      const open = openQuestions(ledger, splitSections(text));
      withAnswers(
        text,
        open.map((question) => ({ ...question, answer: "Ann." })),
      );
    };
  },
  run: running({ place: {}, write: ({ current }) => `${current}\n\n[open question: Who owns this?]` }),
  revision: running({
    verify: {},
    revise: ({ blocks }) => ({
      parts: [{ keep: `b1-${blocks.at(-1).id}` }, { text: "## Owner\n\nThe desk owns it." }],
    }),
  }),
};

async function measureHere(part, shape, size) {
  const work = await PARTS[part](documentOf(shape, size));
  const [cpu, memory] = [process.cpuUsage(), process.resourceUsage().maxRSS];
  await work();
  const { user, system } = process.cpuUsage(cpu);
  return { ms: Math.round((user + system) / 1000), mb: Math.round((process.resourceUsage().maxRSS - memory) / 1024) };
}

function measure(...args) {
  const options = { encoding: "utf8", timeout: Number(process.env.QUORATE_BENCH_TIMEOUT_MS ?? 120_000) };
  const child = spawnSync(process.execPath, [fileURLToPath(import.meta.url), "--one", ...args], options);
  return child.status === 0
    ? JSON.parse(child.stdout)
    : { error: child.error?.code ?? /^\w*Error.*/m.exec(child.stderr)?.[0] };
}

const given = process.argv.slice(2);
const chosen = (names) =>
  names.some((name) => given.includes(name)) ? names.filter((name) => given.includes(name)) : names;
if (given[0] === "--one") console.log(JSON.stringify(await measureHere(given[1], given[2], Number(given[3]))));
else {
  for (const shape of chosen(Object.keys(SHAPES))) {
    for (const part of chosen(Object.keys(PARTS))) {
      const [small, large] = [LARGE / 10, LARGE].map((size) => measure(part, shape, size));
      const grows = (unit) => large[unit] <= MOST_GROWTH * Math.max(small[unit], FLOOR[unit]);
      const figures = (each) => ("error" in each ? each.error : `${each.ms} ms, ${each.mb} MB`);
      const linear = grows("ms") && grows("mb");
      console.log(`${linear ? "ok  " : "SLOW"} ${shape} ${part}: ${figures(small)} → ${figures(large)}`);
      if (!linear) process.exitCode = 1;
    }
  }
}
