import { statSync } from "node:fs";
import type { Verdict } from "./verdict.js";

/** For a document that is split over a folder, gives each finding its own file and line. `main` is then the index. */
export async function inShards(verdict: Verdict): Promise<{ verdict: Verdict; main?: string }> {
  const { file, findings, baseline } = verdict;
  if (!statSync(file, { throwIfNoEntry: false })?.isDirectory()) return { verdict };
  const { artifact, places } = (await import("../document/shards.js")).joinShards(file);
  const placed = (all: Verdict["findings"]): Verdict["findings"] =>
    all.map((finding) => ({ ...finding, ...(places[Math.max(finding.line, 1) - 1] ?? places.at(-1)) }));
  return {
    verdict: {
      ...verdict,
      findings: placed(findings),
      baseline: baseline && { ...baseline, newFindings: placed(baseline.newFindings) },
    },
    main: artifact.shards?.index,
  };
}
