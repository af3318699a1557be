import { Graph, layout } from "@dagrejs/dagre";
import { curveBasis, line } from "d3-shape";
import type { GraphNode, Topology } from "../../graph/topology.js";

export const ROW = 32;

export interface GraphLayout {
  width: number;
  height: number;
  /** By centre. A panel is one box with a row for each reviewer. */
  boxes: { nodes: GraphNode[]; x: number; y: number; width: number; height: number }[];
  /** An arrow points down, up or both ways. The main ones follow the order of the steps. */
  arrows: { path: string; down: boolean; up: boolean; main: boolean; title: string }[];
}

/** Lays out one stage from top to bottom, with the nodes that all stages share. */
export function layOut({ nodes, edges }: Topology, stage: string): GraphLayout {
  const shown = nodes.filter((node) => [stage, ""].includes(node.stage));
  const steps = [...new Set(shown.map((node) => node.step))];
  const groups = steps.map((step) => shown.filter((node) => node.step === step));
  const boxOf = (name: string): number => groups.findIndex((group) => group.some((node) => node.name === name));
  const links = new Map<string, { top: number; bottom: number; down: boolean; up: boolean; titles: Set<string> }>();
  for (const edge of edges) {
    const [from, to] = [boxOf(edge.from), boxOf(edge.to)];
    if (from < 0 || to < 0) continue;
    const [top, bottom] = [Math.min(from, to), Math.max(from, to)];
    const link = links.get(`${top} ${bottom}`) ?? { top, bottom, down: false, up: false, titles: new Set() };
    link[from < to ? "down" : "up"] = true;
    link.titles.add(`${edge.from} → ${edge.to}${edge.label ? `: ${edge.label}` : ""}`);
    links.set(`${top} ${bottom}`, link);
  }

  const graph = new Graph().setGraph({ ranksep: 26, nodesep: 14, edgesep: 9, marginx: 4, marginy: 4 });
  for (const [index, group] of groups.entries())
    graph.setNode(String(index), { width: 150, height: ROW * group.length });
  for (const { top, bottom } of links.values()) {
    graph.setEdge(String(top), String(bottom), { weight: bottom - top === 1 ? 50 : 1 });
  }
  layout(graph);
  const curve = line<{ x: number; y: number }>(
    ({ x }) => x,
    ({ y }) => y,
  ).curve(curveBasis);
  return {
    width: graph.graph().width,
    height: graph.graph().height,
    boxes: groups.map((group, index) => ({ ...graph.node(String(index)), nodes: group })),
    arrows: [...links.values()].map(({ top, bottom, down, up, titles }) => ({
      path: curve(graph.edge(String(top), String(bottom)).points) ?? "",
      down,
      up,
      main: bottom - top === 1,
      title: [...titles].join("\n"),
    })),
  };
}
