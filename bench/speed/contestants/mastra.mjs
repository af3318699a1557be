// The loop in Mastra: agents with structured output, in a workflow with `parallel` and `dountil`, stored in libSQL.
import { Mastra } from "@mastra/core";
import { Agent } from "@mastra/core/agent";
import { createStep, createWorkflow } from "@mastra/core/workflows";
import { LibSQLStore } from "@mastra/libsql";
import { z } from "zod";
import { Analysis, Ballot, blocksOf, FactCheck, promptOf, REVIEWERS, Revision, revised } from "./shapes.mjs";

const State = z.object({
  blocks: z.array(z.string()),
  iteration: z.number(),
  ballots: z.array(Ballot),
  analysis: Analysis.optional(),
  check: FactCheck.optional(),
});
const carriesState = { inputSchema: State, outputSchema: State };

export function open({ url, plan }) {
  const model = { id: "custom/stand-in", url, apiKey: "none" };
  const agents = Object.fromEntries(
    [...REVIEWERS, "writer"].map((id) => [id, new Agent({ id, name: id, instructions: plan.system, model })]),
  );
  const ask = async (name, schema, blocks, instruction) =>
    (await mastra.getAgent(name).generate(promptOf(blocks, instruction), { structuredOutput: { schema } })).object;

  const analyse = createStep({
    id: "analyse",
    ...carriesState,
    execute: async ({ inputData: state }) => ({
      ...state,
      analysis: await ask("analyst", Analysis, state.blocks, plan.analyse),
    }),
  });
  // The first round only reviews.
  const write = createStep({
    id: "write",
    ...carriesState,
    execute: async ({ inputData: state }) => {
      const [{ blocks }, iteration] = [state, state.iteration + 1];
      if (iteration === 0) return { ...state, iteration };
      const revision = await ask("writer", Revision, blocks, plan.rounds[iteration].revise);
      return { ...state, iteration, blocks: revised(blocks, revision) };
    },
  });
  const verify = createStep({
    id: "verify",
    ...carriesState,
    execute: async ({ inputData: state }) =>
      state.iteration === 0
        ? state
        : { ...state, check: await ask("critic", FactCheck, state.blocks, plan.rounds[state.iteration].verify) },
  });
  const panel = REVIEWERS.map((id) =>
    createStep({
      id,
      inputSchema: State,
      outputSchema: Ballot,
      execute: ({ inputData: { blocks, iteration } }) => ask(id, Ballot, blocks, plan.rounds[iteration].review[id]),
    }),
  );
  const vote = createStep({
    id: "vote",
    inputSchema: z.record(z.string(), Ballot),
    outputSchema: State,
    execute: async ({ inputData, getStepResult }) => ({ ...getStepResult(verify), ballots: Object.values(inputData) }),
  });
  const done = async ({ inputData: { ballots, iteration } }) =>
    ballots.filter((ballot) => ballot.vote === "complete").length >= 2 || iteration === plan.rounds.length - 1;

  const round = createWorkflow({ id: "round", ...carriesState })
    .then(write)
    .then(verify)
    .parallel(panel)
    .then(vote)
    .commit();
  const refine = createWorkflow({ id: "refine", ...carriesState })
    .then(analyse)
    .dountil(round, done)
    .commit();
  const storage = new LibSQLStore({ id: "store", url: "file:store.db" });
  const mastra = new Mastra({ agents, workflows: { refine }, storage, logger: false });

  async function run(sections) {
    const started = await mastra.getWorkflow("refine").createRun();
    const { status, error } = await started.start({
      inputData: { blocks: blocksOf(sections), iteration: -1, ballots: [] },
    });
    if (status !== "success") throw new Error(`The workflow ended as ${status}: ${JSON.stringify(error)}`);
  }
  return { run, close: () => mastra.shutdown() };
}
