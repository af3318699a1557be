import { join } from "node:path";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { describe, expect, it } from "vitest";
import { defineCrew } from "../../src/crew/define-crew.js";
import {
  diffRun,
  getCheckpoint,
  listCheckpoints,
  listRuns,
  pruneRuns,
  reportMarkdown,
  reportRun,
} from "../../src/report/inspect.js";
import { resumeRun, runCrew } from "../../src/runner.js";
import { withStore } from "../../src/store/open-store.js";
import { type Script, scriptedModel } from "../../src/testing/index.js";
import { ADDED, IDEA } from "../cli/scripts.js";
import { httpError, startModelServer } from "../support/model-server.js";
import { scratch } from "../support/scratch.js";

const HOSTILE = "a | b\n# <script>x</script> [link](http://127.0.0.1) ``` **c**";
const ASK = { feedback: [{ section: "users", text: "Say what staff can print." }] };

const newStore = () => join(scratch(), "runs.db");

function crewWith({ tracking = {}, ...stage }: Record<string, unknown> = {}) {
  return defineCrew({
    name: "notes",
    agents: { writer: { prompt: "You write." }, critic: { prompt: "You review." } },
    stages: {
      draft: {
        agent: "writer",
        metrics: {
          clarity: { target: 100, checklist: { plain: { question: "Plain?" }, whole: { question: "Whole?" } } },
        },
        panel: { objections: 1, reviewers: { critic: {} } },
        maxIterations: 1,
        ...stage,
      },
    },
    tracking: tracking as object,
  });
}

async function run(script: Script = {}, settings = {}, store = newStore()) {
  const model = scriptedModel({
    write: ({ current }) => ({ text: `${current.trim()}\n\n${ADDED}`, description: "Added printing." }),
    review: [ASK, { yes: ["clarity.plain"] }, { yes: ["clarity.plain"] }],
    ...script,
  });
  const result = await runCrew({ crew: crewWith(settings), input: { text: IDEA }, model, store });
  expect(result.status, result.message).not.toBe("failed");
  return { id: result.runId, result, model, store };
}

describe("the evolution report", () => {
  it("shows a rollback, and does not count the discarded change as kept", async () => {
    const { id, store } = await run(
      {
        write: ({ current, count }) => `${current.trim()}\n\nStaff can print list ${"AB"[count]} for the day.`,
        review: [
          ASK,
          {
            yes: ["clarity.plain"],
            quote: "Staff can print list A for the day.",
            feedback: [{ section: "users", text: "Name another list." }],
          },
          { quote: "Staff can print list B for the day.", yes: false },
        ],
      },
      { maxIterations: 2 },
    );
    const report = await reportRun(id, { store });

    expect(report.history.map(({ iteration, rolledBackTo }) => [iteration, rolledBackTo])).toEqual([
      [0, undefined],
      [1, undefined],
      [2, "v1"],
    ]);
    expect(report.changes.map(({ kept }) => kept)).toEqual([true, false]);
    expect(report.decisions.map(({ decision }) => decision)).toEqual(["rollback", "exit"]);
    expect(report.gates).toEqual({ total: 2, passedWithoutPerson: 2, share: 1 });
    expect(reportMarkdown(report)).toContain("Change c2, iteration 2 (discarded)");
  });

  it("lists permitted removals and facts that no source holds, even at its shortest", async () => {
    const { id, store } = await run({
      review: [
        {
          feedback: [
            { section: "problem", text: "Drop the figure.", quote: "lose 12% of their appointments", remove: true },
          ],
        },
        { yes: true },
      ],
      write: "Clinics lose appointments to no-shows, and 37 reception staff phone every patient by hand.",
    });
    const report = await reportRun(id, { store, level: "minimal" });

    expect(report).toMatchObject({
      removals: [{ section: "Problem", text: expect.stringContaining("12%") }],
      flagged: [{ section: "Problem", text: expect.stringContaining("37") }],
      history: [],
      feedback: [],
    });
  });

  it("opens with the verdict and the objections, and keeps a model's markup as text at every level", async () => {
    const { id, store } = await run({
      review: [
        { feedback: [{ section: "users", text: HOSTILE }] },
        { yes: true, reason: HOSTILE, objections: [HOSTILE] },
      ],
      write: ({ current }) => ({ text: `${current}\n\n\`\`\`\n<b>\n\`\`\``, description: HOSTILE, rationale: HOSTILE }),
    });
    for (const level of ["detailed", "summary"] as const) {
      const page = reportMarkdown(await reportRun(id, { store, level, versions: true }));
      const html = micromark(page, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
      expect(page.match(/^## .*/gm)?.slice(0, 2)).toEqual(["## Result", "## Why it might be turned down"]);
      expect(html).toContain("<td>a | b # &lt;script&gt;");
      expect(html).not.toMatch(/<script|<b>|>link<|<strong>c|<h1>.*<h1>/s);
      expect(page.includes("diff\n@@")).toBe(level === "detailed");
      expect(page).toContain("### v0: ");
    }
  });

  it("leaves out what the crew does not track", async () => {
    const tracking = { deltas: false, rationale: false, linking: false, feedbackScores: false, history: false };
    const { id, store } = await run({}, { tracking });
    const report = await reportRun(id, { store });

    expect(report.history).toEqual([]);
    expect(report.changes).toMatchObject([{ rationale: "", feedback: [], diff: undefined }]);
    expect(report.feedback).toMatchObject([{ changes: [], score: undefined }]);
  });
});

describe("a semantic diff over a person's edit", () => {
  async function edited() {
    const { id, store, result, model } = await run({}, { pause: true, maxIterations: 5 });
    await resumeRun(id, { store, model, decision: { type: "edit", text: result.text.replace("12%", "15%") } });
    return { id, store };
  }

  it("keeps the recorded changes, counts the rest without a model, and says so", async () => {
    const { id, store } = await edited();
    const diff = await diffRun(id, { store });

    expect(diff.changes).toMatchObject([
      { title: "Users", description: "Added printing.", source: "recorded", feedback: ["f1"] },
      { title: "Problem", source: "count", lines: { added: 1, removed: 1 } },
    ]);
    expect(diff.note).toContain("Name a model");
    expect((await diffRun(id, { store, from: "best", to: "first", kind: "summary" })).text).toBe(
      "modified Problem: +1 -1 lines\nmodified Users: +0 -2 lines\n",
    );
    await expect(diffRun(id, { store, to: "v9" })).rejects.toThrow("Its versions: v0, v1, v2");
  });

  it("asks a model about that edit alone, and falls back when the model fails", async () => {
    const { id, store } = await edited();
    const server = await startModelServer(({ body }) =>
      body.model === "good" ? "The loss went from 12% to 15%." : httpError(401),
    );
    const diff = await diffRun(id, { store, baseUrl: server.url, model: "good" });

    expect(diff).toMatchObject({
      note: null,
      changes: [{ source: "recorded" }, { source: "model", description: "The loss went from 12% to 15%." }],
    });
    expect(server.requests.map(({ user }) => user)).toEqual([expect.stringContaining("+Clinics lose 15%")]);
    expect((await diffRun(id, { store, baseUrl: server.url, model: "bad" })).changes[1]?.source).toBe("count");
  });
});

describe("checkpoints", () => {
  it("give each call to the one step that made it, across a pause", async () => {
    const { id, store, model } = await run({}, { pause: true, maxIterations: 5 });
    await resumeRun(id, {
      store,
      model,
      decision: { type: "revise", feedback: [{ text: "More.", section: "users" }] },
    });
    const steps = await listCheckpoints(id, { store });
    const details = await Promise.all(steps.map(({ step }) => getCheckpoint(id, step, { store })));

    expect(details.flatMap(({ node, calls }) => calls.map(({ agent }) => `${node}:${agent}`))).toEqual(
      model.calls.map(({ agent }) => `${agent}:${agent}`),
    );
    expect(details.filter(({ changed }) => changed.sections.length > 0).map(({ node }) => node)).toEqual([
      "writer",
      "writer",
    ]);
    expect(steps.at(-1)).toMatchObject({ next: ["human_gate"], iteration: 2, gate: "passed" });
    expect((await getCheckpoint(id, steps[2]?.id ?? "", { store })).step).toBe(2);
    await expect(getCheckpoint(id, 999, { store })).rejects.toMatchObject({ code: "invalid_option" });
  });
});

describe("pruning", () => {
  it("erases ended runs by age, and never one that waits or is held", async () => {
    const store = newStore();
    const [ended, held, waiting] = [
      await run({}, {}, store),
      await run({}, {}, store),
      await run({}, { pause: true }, store),
    ];
    const ids = (runs: { runId: string }[]) => runs.map(({ runId }) => runId).sort();

    expect(await pruneRuns({ store })).toEqual([]);
    await withStore(store, async (open) => {
      const lease = await open.acquire(held.id);
      expect(ids(await pruneRuns({ store, olderThan: "0s", dryRun: true }))).toEqual([ended.id]);
      expect(await listRuns({ store })).toHaveLength(3);
      expect(ids(await pruneRuns({ store, olderThan: "0s" }))).toEqual([ended.id]);
      await lease.release();
    });
    expect(ids(await listRuns({ store }))).toEqual([held.id, waiting.id].sort());
    await expect(pruneRuns({ store, olderThan: "30" })).rejects.toMatchObject({ code: "invalid_option" });
  });
});
