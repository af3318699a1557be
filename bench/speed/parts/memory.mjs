import { inSpeed } from "../rig.mjs";

export async function measure({ model, reference, work }, { short }) {
  const [first, runs, width] = short ? [6, 12, 6] : [200, 1000, 100];
  // The part beside this one needs the server for that run alone.
  await reference();
  await model();
  const command = [process.execPath, "--expose-gc", inSpeed("contestants/many-runs.mjs")];
  const { early, late } = await work(command, { first, runs, width });
  const mb = (bytes) => `${(bytes / 1e6).toFixed(0)} MB`;
  return [
    {
      name: `Peak memory of ${runs} runs, ${width} at a time`,
      figure: `${mb(late.peak)} (${mb(early.peak)} in the first ${first})`,
      target: "< 600 MB",
      met: late.peak < 600e6,
    },
    {
      name: `Memory still in use after ${runs} runs`,
      figure: `${mb(late.live)} (${mb(early.live)} after ${first})`,
      target: "No growth (≤ 10%)",
      met: late.live <= 1.1 * early.live,
    },
  ];
}
