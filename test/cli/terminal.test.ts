import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { hasTerminal, quorate, startInTerminal } from "../support/cli.js";
import { crewServer } from "../support/crew-server.js";
import { scratch } from "../support/scratch.js";
import { DOC_SCRIPT, IDEA } from "./scripts.js";

// A test starts up to ten processes, one after another.
vi.setConfig({ testTimeout: 300_000 });

const RUN = ["run", "doc", "--brief", "A data table", "--out", "table.md"];

type Terminal = ReturnType<typeof startInTerminal>;

/** A prompt is drawn only once it listens, so each key waits for what the last one drew. */
async function choose(terminal: Terminal, ...labels: string[]) {
  for (const [index, label] of labels.entries()) {
    await terminal.waitFor(`● ${label}`);
    terminal.type(index < labels.length - 1 ? "\x1b[B" : "\r");
  }
}

async function reply(terminal: Terminal, question: string, text: string) {
  await terminal.waitFor(question);
  terminal.type(`${text}\r`);
}

const setUp = async (script = DOC_SCRIPT) => ({
  cwd: scratch({ "idea.md": IDEA }),
  env: { ...(await crewServer(script)).env, LANG: "C.UTF-8" },
});

describe.skipIf(!hasTerminal)("a review at a terminal (needs `script` from util-linux)", () => {
  it("shows the draft, takes feedback, shows the diff, and approves on the word", async () => {
    const at = await setUp();
    const terminal = startInTerminal([...RUN, "--store", "memory"], at);
    await terminal.waitFor("iteration 1 of 10");
    await terminal.waitFor("│ # Data table");
    await choose(terminal, "Give feedback");
    await reply(terminal, "What works", "needs sorting");
    await terminal.waitFor("+It supports sorting");
    await terminal.waitFor("critic continue: It reads well.");
    await choose(terminal, "Give feedback");
    await reply(terminal, "What works", "approve");
    await terminal.waitFor("Accepted (approved)");

    expect((await terminal.done).code).toBe(0);
    expect(readFileSync(join(at.cwd, "table.md"), "utf8")).toContain("It supports sorting");
  });

  it("leaves the run waiting on Ctrl-C, prompts again on resume, and notices an edited draft", async () => {
    const at = await setUp();
    const first = startInTerminal(RUN, at);
    await first.waitFor("Decide later");
    first.type("\x03");
    expect((await first.done).code).toBe(3);

    const [{ runId }] = (await quorate(["runs", "--status", "waiting", "--json"], at)).json();
    appendFileSync(join(at.cwd, "table.md"), "\nMy own words.\n");
    const second = startInTerminal(["resume", runId], at);
    await choose(second, "Give feedback", "Approve");
    await second.waitFor("You have edited table.md");
    await choose(second, "Give feedback", "Approve", "Read the whole draft", "Go on", "Use a file");
    await reply(second, "give the path", "");
    await second.waitFor("│ My own words.");
    await choose(second, "Give feedback", "Approve");
    expect((await second.done).code).toBe(0);
  });

  it("shows an answer in its sentence, and approves the person's rewording", async () => {
    const at = await setUp({
      ...DOC_SCRIPT,
      write: ({ section }) =>
        section?.includes("urpose") ? "The table ships in [open question: Which month?] to all." : "It shows rows.",
    });
    const terminal = startInTerminal(RUN, at);
    await choose(terminal, "Answer 1 question");
    await reply(terminal, "Which month?", "March");
    await terminal.waitFor("The table ships in March to all.");
    await choose(terminal, "Have the writer", "Approve it like this", "Reword a sentence");
    await reply(terminal, "Your wording", " It is free.");
    await choose(terminal, "Have the writer", "Approve it like this");

    expect((await terminal.done).code).toBe(0);
    expect(readFileSync(join(at.cwd, "table.md"), "utf8")).toContain("The table ships in March to all. It is free.");
  });

  it("asks the analyst's questions before any writing, and hands on the answers", async () => {
    let prompt = "";
    const at = await setUp({
      analyse: { questions: [{ for: "users", text: "How many clinics asked?" }] },
      review: {},
      place: { section: "users" },
      write: (call) => {
        if (!prompt) terminal.type("\x03");
        prompt = call.prompt;
        return new Promise(() => {});
      },
    });
    const terminal = startInTerminal(["run", "pid", "idea.md"], at);
    await choose(terminal, "Answer 1 question");
    await reply(terminal, "How many clinics asked?", "forty clinics");

    expect((await terminal.done).code).toBe(130);
    expect(prompt).toContain("forty clinics");
  });
});
