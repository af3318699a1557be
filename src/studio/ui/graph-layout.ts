import { Graph, layout } from "@dagrejs/dagre";
import { curveBasis, line } from "d3-shape";
import type { GraphNode, Topology } from "../../graph/topology.js";

export const ROW = 32;
const WIDTH = 150;
/** How far an arrow swings out for each box that it passes. */
const SWING = 14;

export interface GraphLayout {
  viewBox: [x: number, y: number, width: number, height: number];
  /** By centre. A panel is one box with a row for each reviewer. */
  boxes: { nodes: GraphNode[]; x: number; y: number; width: number; height: number }[];
  arrows: { path: string; main: boolean; title: string }[];
}

type Box = GraphLayout["boxes"][number];

/**
 * Lays out one stage, with the nodes that all stages share. Only the main path places the boxes, which keeps it
 * straight; shortcuts then run down its right, and the ways back up its left.
 */
export function layOut({ nodes, edges }: Topology, stage: string): GraphLayout {
  const shown = nodes.filter((node) => [stage, ""].includes(node.stage));
  const groups = [...new Set(shown.map(({ step }) => step))].map((step) => shown.filter((node) => node.step === step));
  const graph = new Graph().setGraph({ ranksep: 30 });
  for (const [index, group] of groups.entries()) {
    graph.setNode(String(index), { width: WIDTH, height: ROW * group.length });
    if (index > 0) graph.setEdge(String(index - 1), String(index), {});
  }
  layout(graph);
  const boxes = groups.map((group, index): Box => ({ ...graph.node(String(index)), nodes: group }));

  const boxOf = (name: string): Box | undefined => boxes.find((box) => box.nodes.some((node) => node.name === name));
  const arrows = new Map<string, GraphLayout["arrows"][number]>();
  for (const edge of edges) {
    const [from, to] = [boxOf(edge.from), boxOf(edge.to)];
    if (!from || !to) continue;
    const span = boxes.indexOf(to) - boxes.indexOf(from);
    const path = pathOf(from, to, span);
    arrows.set(path, {
      path,
      main: span === 1,
      title: `${edge.from} → ${edge.to}${edge.label ? `: ${edge.label}` : ""}`,
    });
  }
  const margin = SWING * (boxes.length - 1);
  return { viewBox: [-margin, 0, WIDTH + 2 * margin, graph.graph().height], boxes, arrows: [...arrows.values()] };
}

function pathOf(from: Box, to: Box, span: number): string {
  if (span === 1) return `M${from.x} ${from.y + from.height / 2}V${to.y - to.height / 2}`;
  const way = Math.sign(span);
  const side = from.x + (way * WIDTH) / 2;
  const lane = side + span * SWING + way * SWING * 0.6;
  const [start, end] = [from.y + way * 6, to.y - way * 6];
  return (
    line().curve(curveBasis)([
      [side, start],
      [lane, start],
      [lane, (start + end) / 2],
      [lane, end],
      [side, end],
    ]) ?? ""
  );
}
