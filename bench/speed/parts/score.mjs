import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pidSections, pidText } from "../document.mjs";
import { median } from "../rig.mjs";

export function measure({ dist, folder, env }, { short }) {
  const file = join(folder, "pid.md");
  writeFileSync(file, pidText(pidSections(0)));
  const time = (...args) => {
    const start = performance.now();
    const { status, stderr } = spawnSync(process.execPath, args, { env, cwd: dist });
    if (status !== 0) throw new Error(`${args.join(" ")} ended with ${status}: ${stderr}`);
    return performance.now() - start;
  };
  // They take turns, so that a change in the machine's load meets both. The first pair warms the disk cache.
  const pairs = Array.from({ length: short ? 2 : 10 }, () => [
    time("cli/main.js", "score", file),
    time("--input-type=module", "--eval", 'import "@langchain/langgraph"'),
  ]).slice(1);
  const [score, load] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  return [
    {
      name: "`quorate score`, against importing LangGraph",
      figure: `${(score / load).toFixed(2)} × (${score.toFixed(0)} ms against ${load.toFixed(0)} ms)`,
      target: "≤ 0.6 ×",
      met: score <= 0.6 * load,
    },
  ];
}
