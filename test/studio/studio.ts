import { join } from "node:path";
import { runCrew } from "../../src/index.js";
import { startQuorate } from "../support/cli.js";
import { crewServer } from "../support/crew-server.js";
import { PID_WITHOUT_MARKET } from "../support/documents.js";
import { scratch } from "../support/scratch.js";

export const QUESTION = "Who has asked for this?";
export const ADDED = { problem: "Idle staff cannot be sent home.", users: "They answer the door as well." };

/** A pid run that changes two sections, adds one with a question, and then waits. */
export function waitingScript(markup = "") {
  const feedback = Object.keys(ADDED).map((section) => ({ section, text: `Say more about the ${section}. ${markup}` }));
  return {
    analyse: {},
    review: ({ count }) => (count === 0 ? { feedback } : { vote: "complete", reason: `It reads well. ${markup}` }),
    write: ({ section, current }) => ({
      text: section.includes("arket") ? `[open question: ${QUESTION}]` : `${current} ${ADDED[section] ?? ""}`.trim(),
      rationale: `A reader would ask. ${markup}`,
    }),
  };
}

/** The built command, serving a folder of its own, with a scripted model behind it. */
export async function openStudio(
  script,
  files = {},
  { folder = scratch(files), store = join(folder, "runs.db"), flags = [] } = {},
) {
  const model = await crewServer(script);
  const command = startQuorate(["studio", "--store", store, ...flags], { cwd: folder, env: model.env });
  const url = await new Promise<string>((resolve, reject) => {
    command.child.stdout?.once("data", (line) => resolve(line.trim()));
    command.done.then(({ stderr }) => reject(new Error(stderr)));
  });
  const { origin, searchParams } = new URL(url);
  const token = searchParams.get("token");
  const api = async (path, body?) => {
    const post = body && { method: "POST", body: body instanceof FormData ? body : JSON.stringify(body) };
    const reply = await fetch(`${origin}/api${path}`, { ...post, headers: { Authorization: `Bearer ${token}` } });
    return { http: reply.status, ...(await reply.json()) };
  };
  /** A run that another process than the studio's drives. */
  const runElsewhere = (text = PID_WITHOUT_MARKET, options = {}) =>
    runCrew({ crew: "pid", input: { text }, out: join(folder, "out.md"), store, ...model.options, ...options });
  return { url, origin, token, folder, store, model, command, api, runElsewhere };
}
