// The loop in bare LangGraph: ChatOpenAI with structured output, the document in the state, and SqliteSaver.
import { randomUUID } from "node:crypto";
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { ChatOpenAI } from "@langchain/openai";
import { Analysis, Ballot, blocksOf, FactCheck, promptOf, REVIEWERS, Revision, revised } from "./shapes.mjs";

const State = Annotation.Root({
  blocks: Annotation,
  analysis: Annotation,
  check: Annotation,
  iteration: Annotation,
  done: Annotation,
  ballots: Annotation({ reducer: (cast, ballot) => ({ ...cast, ...ballot }), default: () => ({}) }),
});

export function open({ url, plan }) {
  const model = new ChatOpenAI({ model: "stand-in", apiKey: "none", configuration: { baseURL: url } });
  const [analyst, writer, checker, reviewer] = [Analysis, Revision, FactCheck, Ballot].map((schema) =>
    model.withStructuredOutput(schema),
  );
  const ask = (agent, blocks, instruction) =>
    agent.invoke([
      ["system", plan.system],
      ["user", promptOf(blocks, instruction)],
    ]);

  const builder = new StateGraph(State)
    .addNode("analyse", async ({ blocks }) => ({ analysis: await ask(analyst, blocks, plan.analyse) }))
    .addNode("write", async ({ blocks, iteration }) => ({
      blocks: revised(blocks, await ask(writer, blocks, plan.rounds[iteration + 1].revise)),
      iteration: iteration + 1,
    }))
    .addNode("verify", async ({ blocks, iteration }) => ({
      check: await ask(checker, blocks, plan.rounds[iteration].verify),
    }))
    .addNode("vote", ({ ballots, iteration }) => ({
      done:
        Object.values(ballots).filter(({ vote }) => vote === "complete").length >= 2 ||
        iteration === plan.rounds.length - 1,
    }));
  for (const name of REVIEWERS) {
    builder
      .addNode(name, async ({ blocks, iteration }) => ({
        ballots: { [name]: await ask(reviewer, blocks, plan.rounds[iteration].review[name]) },
      }))
      .addEdge("analyse", name)
      .addEdge("verify", name);
  }
  const checkpointer = SqliteSaver.fromConnString("store.db");
  const graph = builder
    .addEdge(START, "analyse")
    .addEdge("write", "verify")
    .addEdge(REVIEWERS, "vote")
    .addConditionalEdges("vote", ({ done }) => (done ? END : "write"))
    .compile({ checkpointer });

  return {
    run: (sections) =>
      graph.invoke({ blocks: blocksOf(sections), iteration: 0 }, { configurable: { thread_id: randomUUID() } }),
    close: () => checkpointer.db.close(),
  };
}
