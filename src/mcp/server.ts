import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { z } from "zod";
import type { Crew } from "../crew/crew.js";
import { loadCrew } from "../crew/load-crew.js";
import { builtInCrews } from "../crew/package-files.js";
import { QuorateError } from "../errors.js";
import type { Decision } from "../ledger/types.js";
import { CODE_ONLY } from "../report/code-only.js";
import { getRun, listRuns, reportMarkdown, reportRun } from "../report/inspect.js";
import type { RunResult } from "../report/result.js";
import type { DriveOptions, Material } from "../run/options.js";
import { prepareRun } from "../run/prepare.js";
import { reviewDocument } from "../run/review-document.js";
import { scoreDocument } from "../run/score.js";
import { resumeRun, runCrew } from "../runner.js";
import { withStore } from "../store/open-store.js";
import * as schemas from "./arguments.js";
import { toolCall } from "./tool-call.js";
import { Workspace } from "./workspace.js";

export interface ServerOptions extends Omit<DriveOptions, "signal" | "onEvent"> {
  version: string;
  /** Crew files to offer beside the built-in crews. No tool can name a file, since a crew can run code. */
  crewFiles: string[];
}

/** The tools for a coding agent, confined to the current folder. The model and the store are the server's to choose. */
export async function createMcpServer({ version, crewFiles, ...settings }: ServerOptions): Promise<McpServer> {
  const workspace = new Workspace(".");
  const crews = new Map<string, Crew>();
  for (const name of builtInCrews()) crews.set(name, await loadCrew(name));
  for (const crew of await Promise.all(crewFiles.map((file) => loadCrew(file)))) crews.set(crew.definition.name, crew);
  const server = new McpServer({ name: "quorate", version }, { instructions: instructionsFor([...crews]) });
  const readOnly = { readOnlyHint: true };

  function optionsOf({ crew: name, file, text, ...rest }: z.infer<typeof schemas.reviewArguments>): Material & {
    crew: Crew;
  } {
    const crew = crews.get(name);
    if (!crew) refuse(`There is no crew ${name}. There are ${[...crews.keys()].join(", ")}; --crew FILE adds one.`);
    if (file && text !== undefined) refuse("Give file or text, not both.");
    const input = file ? workspace.path(file) : text === undefined ? undefined : { text };
    return { ...settings, ...rest, ...workspace.material(rest, crew), crew, input };
  }

  server.registerTool(
    "score",
    {
      description: `Score a document, with findings by line. It is instant and free without judge. ${CODE_ONLY}`,
      inputSchema: schemas.scoreArguments,
      annotations: readOnly,
    },
    toolCall(async (args, call) => {
      const { input = refuse("Give file or text."), ...options } = optionsOf(args);
      const result = await scoreDocument(input, { ...options, ...call });
      return result.judged ? result : { ...result, note: `${CODE_ONLY} Set judge, or use the review tool.` };
    }),
  );
  server.registerTool(
    "review",
    {
      description: "Check a document's facts, sums and conflicts, and get the panel's verdict. It rewrites nothing.",
      inputSchema: schemas.reviewArguments,
      annotations: readOnly,
    },
    toolCall((args, call) => {
      const { input = refuse("Give file or text."), ...options } = optionsOf(args);
      return reviewDocument(input, { ...options, ...call });
    }),
  );
  server.registerTool(
    "run",
    {
      description:
        "Have a crew refine a document, or draft one from a brief. It takes minutes, and leaves the input as it is. If status is waiting, pending says what to decide with resume.",
      inputSchema: schemas.runArguments,
    },
    toolCall(async ({ out, ...args }, call) => {
      if (out) workspace.checkOutputs({ out: workspace.path(out) });
      const options = { ...optionsOf(args), out: out && workspace.path(out) };
      workspace.checkOutputs((await prepareRun(options)).run.settings);
      return shortened(await runCrew({ ...options, ...call }));
    }),
  );
  server.registerTool(
    "resume",
    {
      description:
        "Answer a run's pause, or go on with one that stopped. Answers count as the author's facts: ask the user for any that you do not know.",
      inputSchema: schemas.resumeArguments,
    },
    toolCall(async ({ runId, decision, context, ...limits }, call) => {
      const run = await withStore(settings.store, (store) => store.getRun(runId), { create: false });
      workspace.checkOutputs(run.settings);
      // The engine checks which fields each type of decision may have.
      const given = {
        decision: decision as Decision | undefined,
        context: context?.map((each) => workspace.path(each)),
      };
      return shortened(await resumeRun(run.id, { ...settings, ...limits, ...given, ...call }));
    }),
  );
  server.registerTool(
    "show",
    { description: "How a run stands, with its best text.", inputSchema: schemas.showArguments, annotations: readOnly },
    toolCall(({ runId }) => getRun(runId, settings)),
  );
  server.registerTool(
    "report",
    {
      description: "How a run's document came to be, in Markdown: feedback, changes, votes and decisions.",
      inputSchema: schemas.reportArguments,
      annotations: readOnly,
    },
    toolCall(async ({ runId, level }) => reportMarkdown(await reportRun(runId, { store: settings.store, level }))),
  );
  server.registerTool(
    "runs",
    { description: "List runs, newest first.", inputSchema: schemas.runsArguments, annotations: readOnly },
    toolCall(async ({ limit }) => {
      const runs = await listRuns({ store: settings.store, limit });
      return { runs: runs.map(({ runId, crew, title, status, message }) => ({ runId, crew, title, status, message })) };
    }),
  );
  return server;
}

function instructionsFor(crews: [string, Crew][]): string {
  const lines = crews.map(([name, { definition }]) => {
    const inputs = Object.keys(definition.inputs).join(", ");
    return `- ${name}: ${definition.description}${inputs && ` (set: ${inputs})`}`;
  });
  return ["Quorate scores, reviews and refines documents with a crew of agents. The crews:", ...lines].join("\n");
}

/** Text that is in a file need not fill the agent's context too. */
function shortened({ text, ...result }: RunResult): object {
  return result.output ? result : { ...result, text };
}

function refuse(message: string): never {
  throw new QuorateError("invalid_option", message);
}
