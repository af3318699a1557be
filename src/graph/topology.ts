import type { CrewDefinition } from "../crew/schema.js";
import type { Ledger, Step } from "../store/ledger.js";

export interface GraphNode {
  name: string;
  step: Step;
  /** Empty for the human gate and the finish, which all stages share. */
  stage: string;
  agent?: string;
}

export interface Topology {
  nodes: GraphNode[];
  edges: { from: string; to: string; label?: string }[];
}

/** A crew's graph as data, from which it is both wired and drawn. Each agent is a node under its own name. */
export function topology({ stages }: CrewDefinition): Topology {
  const nodes = nodesOf(stages);
  const edges: Topology["edges"] = [];
  const names = Object.keys(stages);
  for (const [index, [name, stage]] of Object.entries(stages).entries()) {
    const link = (from: Step, to: Step, label?: string, into = name): void => {
      for (const source of nodesAt(nodes, { stage: name, next: from })) {
        for (const target of nodesAt(nodes, { stage: into, next: to })) {
          const known = edges.some((edge) => edge.from === source && edge.to === target);
          if (!known) edges.push({ from: source, to: target, label });
        }
      }
    };
    link("analyse", "gate", "the input is scored first");
    link("analyse", "produce", "only a brief");
    link("analyse", "ask", "questions");
    link("produce", "gate");
    link("gate", "produce", "fails: next strategy");
    link("gate", "review", "passes");
    link("gate", "vote", Object.keys(stage.panel.reviewers).length > 0 ? "unchanged" : "passes");
    link("gate", "ask", "ladder spent");
    link("gate", "finish", "ladder spent, nobody to ask");
    link("review", "vote");
    link("vote", "produce", "another iteration");
    link("vote", "ask", "needs a person");
    link("vote", "finish", "exit");
    link("ask", "produce", "feedback or answers");
    link("ask", "gate", "edited");
    link("ask", "finish", "approve or reject");
    if (index === 0) link("ask", "analyse", "restart");
    const following = names[index + 1] ?? "";
    const next = stages[following];
    const opening = next?.analyst ? "analyse" : next?.refines ? "gate" : "produce";
    if (next) link("vote", opening, "accepted", following);
    if (next) link("ask", opening, "approved", following);
  }
  return { nodes, edges };
}

/** The names of the nodes that carry out a stage's step. */
export function nodesAt(nodes: readonly GraphNode[], { stage, next }: Pick<Ledger, "stage" | "next">): string[] {
  return nodes.filter((node) => node.step === next && [stage, ""].includes(node.stage)).map((node) => node.name);
}

export function mermaid(definition: CrewDefinition): string {
  const { nodes, edges } = topology(definition);
  // Mermaid reads some plain words, such as "end", as its own, so nodes go by number.
  const id = (name: string): string => `n${nodes.findIndex((node) => node.name === name)}`;
  const panelOf = (name: string): string | undefined => {
    const node = nodes.find((each) => each.name === name);
    return node?.step === "review" ? `panel${Object.keys(definition.stages).indexOf(node.stage)}` : undefined;
  };
  const boxes = nodes.flatMap(({ name }, index) => {
    const panel = panelOf(name);
    const [opens, closes] = [index - 1, index + 1].map((at) => panel && panelOf(nodes[at]?.name ?? "") !== panel);
    return [opens && `subgraph ${panel} [in parallel]`, `${panel ? "  " : ""}${id(name)}["${name}"]`, closes && "end"];
  });
  const arrows = edges.map(
    ({ from, to, label }) => `${panelOf(from) ?? id(from)} -->${label ? `|"${label}"|` : ""} ${panelOf(to) ?? id(to)}`,
  );
  return ["flowchart LR", ...[...boxes, ...new Set(arrows)].filter(Boolean).map((line) => `  ${line}`)].join("\n");
}

export function nodesOf(stages: CrewDefinition["stages"]): GraphNode[] {
  const nodes: GraphNode[] = [];
  const several = Object.keys(stages).length > 1;
  for (const [stage, { analyst, agent, panel }] of Object.entries(stages)) {
    const add = (step: Step, wanted: string, who?: string): void => {
      const choices = [
        wanted,
        step === "review" ? `${wanted}_review` : `${stage}_${wanted}`,
        `${wanted}_${nodes.length}`,
      ];
      const name = choices.find((choice) => !nodes.some((node) => node.name === choice)) ?? wanted;
      nodes.push({ name, step, stage, agent: who });
    };
    if (analyst) add("analyse", analyst, analyst);
    add("produce", agent, agent);
    add("gate", several ? `${stage}_gate` : "gate");
    for (const reviewer of Object.keys(panel.reviewers)) add("review", reviewer, reviewer);
    add("vote", several ? `${stage}_vote` : "vote");
  }
  return [...nodes, { name: "human_gate", step: "ask", stage: "" }, { name: "finish", step: "finish", stage: "" }];
}
