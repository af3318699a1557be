import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { RunView } from "../../views.js";
import { layOut, ROW } from "../graph-layout.js";
import { label } from "../wording.js";

export function CrewGraph({ run }: { run: RunView }): VNode {
  const { viewBox, boxes, arrows } = useMemo(() => layOut(run.graph, run.stage), [run.runId, run.stage]);
  const { active } = run;
  return (
    <section class={`graph ${run.status}`}>
      <h2>The crew</h2>
      {run.stages.length > 1 && (
        <ol class="stages">
          {run.stages.map((stage) => (
            <li key={stage} aria-current={stage === run.stage ? "step" : undefined}>
              {label(stage)}
            </li>
          ))}
        </ol>
      )}
      <svg
        viewBox={viewBox.join(" ")}
        width={viewBox[2]}
        role="img"
        aria-label={`The graph, now at: ${active.map(label).join(", ")}`}
      >
        <marker
          id="tip"
          viewBox="0 0 8 8"
          refX="8"
          refY="4"
          markerWidth="6"
          markerHeight="6"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0 8 4 0 8z" />
        </marker>
        {arrows.map(({ path, main, title }) => (
          <path key={path} d={path} class={main ? "arrow main" : "arrow"} marker-end="url(#tip)">
            <title>{title}</title>
          </path>
        ))}
        {boxes.flatMap((box) =>
          box.nodes.map(({ name }, row) => (
            <g
              key={name}
              class={active.includes(name) ? "node active" : "node"}
              transform={`translate(${box.x - box.width / 2} ${box.y - box.height / 2 + row * ROW})`}
            >
              <rect width={box.width} y="1" height={ROW - 2} rx="7" />
              <text x={box.width / 2} y={ROW / 2 + 4.5} text-anchor="middle">
                {label(name)}
              </text>
            </g>
          )),
        )}
      </svg>
    </section>
  );
}
