// The loop in Mastra: agents with structured output, in a workflow with `parallel` and `dountil`, stored in libSQL.
import { Mastra } from "@mastra/core";
import { Agent } from "@mastra/core/agent";
import { createStep, createWorkflow } from "@mastra/core/workflows";
import { LibSQLStore } from "@mastra/libsql";
import { z } from "zod";
import { Analysis, Ballot, Draft, promptOf, REVIEWERS, revised, sectionsToRevise } from "./shapes.mjs";

const State = z.object({
  sections: z.array(z.object({ id: z.string(), text: z.string() })),
  iteration: z.number(),
  ballots: z.array(Ballot),
  analysis: Analysis.optional(),
});
const carriesState = { inputSchema: State, outputSchema: State };

export function open({ url, plan }) {
  const model = { id: "custom/stand-in", url, apiKey: "none" };
  const agents = Object.fromEntries(
    [...REVIEWERS, "writer"].map((id) => [id, new Agent({ id, name: id, instructions: plan.system, model })]),
  );
  const ask = async (name, schema, sections, instruction) =>
    (await mastra.getAgent(name).generate(promptOf(sections, instruction), { structuredOutput: { schema } })).object;

  const analyse = createStep({
    id: "analyse",
    ...carriesState,
    execute: async ({ inputData: state }) => ({
      ...state,
      analysis: await ask("analyst", Analysis, state.sections, plan.analyse),
    }),
  });
  // With no ballots yet it has nothing to write, so the first round only reviews.
  const write = createStep({
    id: "write",
    ...carriesState,
    execute: async ({ inputData: state }) => {
      const [{ sections, ballots }, iteration] = [state, state.iteration + 1];
      const draft = async (id) => [id, (await ask("writer", Draft, sections, plan.rounds[iteration].write[id])).text];
      const drafts = await Promise.all(sectionsToRevise(ballots).map(draft));
      return { ...state, iteration, sections: revised(sections, Object.fromEntries(drafts)) };
    },
  });
  const panel = REVIEWERS.map((id) =>
    createStep({
      id,
      inputSchema: State,
      outputSchema: Ballot,
      execute: ({ inputData: { sections, iteration } }) => ask(id, Ballot, sections, plan.rounds[iteration].review[id]),
    }),
  );
  const vote = createStep({
    id: "vote",
    inputSchema: z.record(z.string(), Ballot),
    outputSchema: State,
    execute: async ({ inputData, getStepResult }) => ({ ...getStepResult(write), ballots: Object.values(inputData) }),
  });
  const done = async ({ inputData: { ballots, iteration } }) =>
    ballots.filter((ballot) => ballot.vote === "complete").length >= 2 || iteration === plan.rounds.length - 1;

  const round = createWorkflow({ id: "round", ...carriesState })
    .then(write)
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
    const { status, error } = await started.start({ inputData: { sections, iteration: -1, ballots: [] } });
    if (status !== "success") throw new Error(`The workflow ended as ${status}: ${JSON.stringify(error)}`);
  }
  return { run, close: () => mastra.shutdown() };
}
