import { readFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { crewServer } from "../support/crew-server.js";
import { NOTE } from "../support/documents.js";
import { httpError } from "../support/model-server.js";
import { scratch } from "../support/scratch.js";

export const CREW = `name: notes
agents:
  writer: { prompt: You write release notes. }
  critic: { prompt: You review release notes. }
  editor: { prompt: You review release notes. }
limits: { retryDelay: 1ms, attempts: 1, callTimeout: 10m }
stages:
  edit:
    agent: writer
    panel:
      reviewers: { critic: {}, editor: {} }
    exits:
      consensus: { action: accept }
      max_iterations: { action: ask }
    maxIterations: 3
`;

/** A note with a word of its own. The panel is never content with "stubborn", and the server refuses "broken". */
export const note = (word) => NOTE.replace("Larger ones", `The ${word} ones`);

/** What an undisturbed run makes of it. */
export const refined = (word) => note(word).replace("text files.", "text files. More. More.");

/** Several processes start in one test, which is slow on a loaded machine. */
export const PATIENCE = { timeout: 300_000 };

export const until = (check) => vi.waitFor(check, { timeout: PATIENCE.timeout, interval: 50 });

/** A folder with a crew and notes, and a model whose replies depend on the request alone. */
export async function notes(words, files = {}) {
  const documents = Object.fromEntries(words.map((word) => [`in/${word}.md`, note(word)]));
  const cwd = scratch({ "crew.yaml": CREW, ...documents, ...files });
  const model = { mended: false, held: [] as (() => void)[], holds: (_call) => false };
  const answering = (reply) => async (call) => {
    if (model.holds(call)) await new Promise<void>((resolve) => model.held.push(resolve));
    return call.prompt.includes("broken") && !model.mended ? httpError(401, "Not for you") : reply(call);
  };
  const server = await crewServer({
    write: answering(({ current }) => `${current.trimEnd()} More.`),
    review: answering(({ document }) =>
      document.includes("More. More.") && !document.includes("stubborn")
        ? { vote: "complete" }
        : { addressed: "no", feedback: [{ section: "summary", text: "Say more." }] },
    ),
  });
  return {
    cwd,
    env: server.env,
    server,
    model,
    read: (path) => readFileSync(join(cwd, path), "utf8"),
    /** Keeps back the second rewrite, so that each run stands still with part of its work stored. */
    holdMidway() {
      model.holds = ({ task, current }) => task === "write" && current.includes("More.");
    },
    /** Answers what was kept back, and all that comes later. */
    release() {
      model.holds = () => false;
      for (const resolve of model.held.splice(0)) resolve();
    },
  };
}
