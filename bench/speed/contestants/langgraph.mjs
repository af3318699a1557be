// The loop in bare LangGraph: ChatOpenAI with structured output, the document in the state, and SqliteSaver.
import { randomUUID } from "node:crypto";
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { ChatOpenAI } from "@langchain/openai";
import { Analysis, Ballot, Draft, promptOf, REVIEWERS, revised, sectionsToRevise } from "./shapes.mjs";

const State = Annotation.Root({
  sections: Annotation,
  analysis: Annotation,
  iteration: Annotation,
  done: Annotation,
  ballots: Annotation({ reducer: (cast, ballot) => ({ ...cast, ...ballot }), default: () => ({}) }),
});

export function open({ url, plan }) {
  const model = new ChatOpenAI({ model: "stand-in", apiKey: "none", configuration: { baseURL: url } });
  const [analyst, writer, reviewer] = [Analysis, Draft, Ballot].map((schema) => model.withStructuredOutput(schema));
  const ask = (agent, sections, instruction) =>
    agent.invoke([
      ["system", plan.system],
      ["user", promptOf(sections, instruction)],
    ]);

  const builder = new StateGraph(State)
    .addNode("analyse", async ({ sections }) => ({ analysis: await ask(analyst, sections, plan.analyse) }))
    .addNode("write", async ({ sections, ballots, iteration }) => {
      const draft = async (id) => [id, (await ask(writer, sections, plan.rounds[iteration + 1].write[id])).text];
      const drafts = await Promise.all(sectionsToRevise(Object.values(ballots)).map(draft));
      return { sections: revised(sections, Object.fromEntries(drafts)), iteration: iteration + 1 };
    })
    .addNode("vote", ({ ballots, iteration }) => ({
      done:
        Object.values(ballots).filter(({ vote }) => vote === "complete").length >= 2 ||
        iteration === plan.rounds.length - 1,
    }));
  for (const name of REVIEWERS) {
    builder
      .addNode(name, async ({ sections, iteration }) => ({
        ballots: { [name]: await ask(reviewer, sections, plan.rounds[iteration].review[name]) },
      }))
      .addEdge("analyse", name)
      .addEdge("write", name);
  }
  const checkpointer = SqliteSaver.fromConnString("store.db");
  const graph = builder
    .addEdge(START, "analyse")
    .addEdge(REVIEWERS, "vote")
    .addConditionalEdges("vote", ({ done }) => (done ? END : "write"))
    .compile({ checkpointer });

  return {
    run: (sections) => graph.invoke({ sections, iteration: 0 }, { configurable: { thread_id: randomUUID() } }),
    close: () => checkpointer.db.close(),
  };
}
