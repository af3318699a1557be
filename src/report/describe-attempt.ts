import type { Attempt } from "../ledger/types.js";

/** One try at a gate with its figures, so that a person sees what each retry gained. */
export function describeAttempt({ attempt, checks, passed }: Attempt): string {
  const missed = checks.filter((check) => check.passed === false && !check.advisory);
  const shown = missed.length > 0 ? missed : checks.filter(({ actual, advisory }) => actual !== null && !advisory);
  const results = shown.map(
    ({ name, actual, required, passed }) => `${name} ${actual}${passed ? "" : ` (needs ${required})`}`,
  );
  return `Attempt ${attempt + 1} ${passed ? "passed" : "failed"}${results.length > 0 ? `: ${results.join(", ")}` : ""}.`;
}
