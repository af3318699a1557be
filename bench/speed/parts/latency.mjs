import { contestant, median } from "../rig.mjs";
import { WAITS } from "../workload.mjs";

const DELAY_MS = 500;

/** The first run of the process is start-up, and is left out. */
export async function measure({ race }, { short }) {
  const { ms } = await race(contestant("quorate"), { runs: short ? 2 : 4, delayMs: DELAY_MS });
  const [took, waits] = [median(ms.slice(1)), WAITS * DELAY_MS];
  return [
    {
      name: `Time of a run with ${DELAY_MS} ms replies`,
      figure: `${(took / waits).toFixed(3)} × (${took.toFixed(0)} ms for ${waits} ms of waits)`,
      target: "≤ 1.10 ×",
      met: took <= 1.1 * waits,
    },
  ];
}
