import { scaleLinear } from "d3-scale";
import { line } from "d3-shape";
import type { VNode } from "preact";
import type { RunView, Series } from "../../views.js";
import { label, score } from "../wording.js";

const [WIDTH, HEIGHT] = [220, 112];

/** A small chart for each metric, each on its own full scale. */
export function Charts({ run }: { run: RunView }): VNode | null {
  if (run.series.length === 0) return null;
  return (
    <section>
      <h2>Scores by iteration</h2>
      <p class="quiet">
        The large figure is the best version’s; the dashed line is the target.
        {!run.judged && " No model has judged this version, so it is scored only on what code can measure."}
      </p>
      <div class="charts">
        {run.series.map((series) => (
          <Chart key={series.name} {...series} judged={run.judged} />
        ))}
      </div>
    </section>
  );
}

function Chart({ name, max, target, best, points, judged }: Series & { judged: boolean }): VNode {
  const x = scaleLinear([0, Math.max(points.length - 1, 0)], [38, WIDTH - 10]);
  const y = scaleLinear([0, max], [HEIGHT - 20, 8]);
  const path = line<Series["points"][number]>(
    (_, index) => x(index),
    ({ value }) => y(value ?? 0),
  ).defined(({ value }) => value !== null);
  const standing = !judged || target === null || best === null ? "" : best >= target ? "met" : "short";
  const spoken = points.map(({ iteration, value }) => `iteration ${iteration}: ${score(value)}`).join(", ");
  const every = Math.ceil(points.length / 8);
  return (
    <figure class={`chart ${standing}`}>
      <figcaption>
        <span>{label(name)}</span>
        <strong>{score(best)}</strong>
        <small>{target === null ? `of ${max}` : `${standing === "met" ? "✓ " : ""}target ${target}`}</small>
      </figcaption>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={`${label(name)}, ${spoken || "not scored yet"}`}>
        {[0, max / 2, max].map((tick) => (
          <g key={tick}>
            <line class="grid" x1="30" x2={WIDTH} y1={y(tick)} y2={y(tick)} />
            <text x="25" y={y(tick) + 3} text-anchor="end">
              {tick}
            </text>
          </g>
        ))}
        {target !== null && <line class="target" x1="30" x2={WIDTH} y1={y(target)} y2={y(target)} />}
        <path class="trend" d={path(points) ?? ""} />
        {points.map(({ iteration, value }, index) => (
          <g key={x(index)}>
            {value !== null && (
              <circle cx={x(index)} cy={y(value)} r="3.2">
                <title>{`Iteration ${iteration}: ${score(value)}`}</title>
              </circle>
            )}
            {index % every === 0 && (
              <text x={x(index)} y={HEIGHT - 4} text-anchor="middle">
                {iteration}
              </text>
            )}
          </g>
        ))}
      </svg>
    </figure>
  );
}
