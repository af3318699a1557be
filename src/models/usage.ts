import type { Usage } from "./types.js";

export const NO_USAGE: Usage = Object.freeze({
  calls: 0,
  inputTokens: 0,
  outputTokens: 0,
  cachedTokens: 0,
  estimated: false,
  cost: null,
});

function unpricedIn({ cost, calls, unpricedCalls = 0 }: Usage): number {
  return cost === null ? calls : unpricedCalls;
}

/** The cost is that of the calls that had a price, and null if none had. */
export function addUsage(a: Usage, b: Usage): Usage {
  const cost = a.cost === null && b.cost === null ? null : (a.cost ?? 0) + (b.cost ?? 0);
  const unpricedCalls = cost === null ? 0 : unpricedIn(a) + unpricedIn(b);
  const inDollars = cost !== null && [a, b].every((each) => each.cost === null || each.currency);
  return {
    calls: a.calls + b.calls,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    estimated: a.estimated || b.estimated,
    cost,
    ...(inDollars && { currency: "USD" }),
    ...(unpricedCalls > 0 && { unpricedCalls }),
  };
}
