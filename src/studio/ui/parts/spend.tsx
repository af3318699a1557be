import type { VNode } from "preact";
import type { RunView } from "../../views.js";
import { duration } from "../wording.js";

export function Spend({ run: { usage, iterations, elapsedMs } }: { run: RunView }): VNode {
  const tokens = (number: number): string => `${usage.estimated ? "≈ " : ""}${number.toLocaleString("en")}`;
  const figures = {
    Iterations: iterations,
    "Model calls": usage.calls,
    "Tokens in": tokens(usage.inputTokens),
    "Tokens out": tokens(usage.outputTokens),
    "Running time": duration(elapsedMs),
    ...(usage.cost !== null && { Cost: usage.cost.toPrecision(3) }),
  };
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
