import { inSpeed } from "../rig.mjs";

export async function measure({ model, work }, { short }) {
  const delayMs = short ? 50 : 500;
  await model({ delayMs });
  const command = [inSpeed("../../scripts/with-postgres.sh"), process.execPath, inSpeed("contestants/queued-runs.mjs")];
  const { one, four } = await work(command, { concurrency: short ? 1 : 2, waves: short ? 1 : 2 });
  return [
    {
      name: `4 workers against 1, with ${delayMs} ms replies`,
      figure: `${(four / one).toFixed(2)} × (${four.toFixed(1)} runs a minute against ${one.toFixed(1)})`,
      target: "≥ 3.5 ×",
      met: four >= 3.5 * one,
    },
  ];
}
