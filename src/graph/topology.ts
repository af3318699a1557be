import type { CrewDefinition } from "../crew/schema.js";
import type { Ledger, Step } from "../ledger/types.js";
import { routesFrom, stepAfter } from "./routes.js";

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

/** A crew's graph as data: the routes, applied to each of its stages. Each agent is a node under its own name. */
export function topology({ stages }: CrewDefinition): Topology {
  const nodes = nodesOf(stages);
  const names = Object.keys(stages);
  const edges = new Map<string, Topology["edges"][number]>();
  for (const [index, name] of names.entries()) {
    for (const { name: from, step } of nodes.filter((node) => [name, ""].includes(node.stage))) {
      for (const [outcome, route] of Object.entries(routesFrom(step))) {
        const into = names[{ first: 0, own: index, next: index + 1 }[route.stage ?? "own"]] ?? "";
        const stage = stages[into];
        if (!stage || (route.needs && !stage[route.needs])) continue;
        for (const to of nodesAt(nodes, { stage: into, next: stepAfter(step, outcome, stage) })) {
          const known = edges.get(`${from} ${to}`);
          if (!known) edges.set(`${from} ${to}`, { from, to, label: route.label });
          else if (route.needs) known.label = `${known.label}, or ${route.label}`;
        }
      }
    }
  }
  return { nodes, edges: [...edges.values()] };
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
  const shared: GraphNode[] = [
    { name: "human_gate", step: "ask", stage: "" },
    { name: "finish", step: "finish", stage: "" },
  ];
  const several = Object.keys(stages).length > 1;
  for (const [stage, { analyst, agent, panel }] of Object.entries(stages)) {
    const add = (step: Step, wanted: string, who?: string): void => {
      const choices = [
        wanted,
        step === "review" ? `${wanted}_review` : `${stage}_${wanted}`,
        `${wanted}_${nodes.length}`,
      ];
      const name = choices.find((choice) => ![...nodes, ...shared].some((node) => node.name === choice)) ?? wanted;
      nodes.push({ name, step, stage, agent: who });
    };
    if (analyst) add("analyse", analyst, analyst);
    add("produce", agent, agent);
    add("gate", several ? `${stage}_gate` : "gate");
    for (const reviewer of Object.keys(panel.reviewers)) add("review", reviewer, reviewer);
    add("vote", several ? `${stage}_vote` : "vote");
  }
  return [...nodes, ...shared];
}
