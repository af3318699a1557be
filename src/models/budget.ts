import { QuorateError } from "../errors.js";
import type { BackendReply } from "./backend.js";
import { ModelError } from "./model-error.js";
import { costOf, givenTariff, type Tariff } from "./prices.js";
import type { Price, Usage } from "./types.js";
import { addUsage } from "./usage.js";

export interface BudgetOptions {
  /** What the run had spent before this process took it up. */
  spent: Usage;
  maxTokens?: number;
  maxCost?: number;
  /** By model name. */
  prices?: Record<string, Price>;
}

/** The tokens that a call needs: its input, and the least and most that it may generate. */
export interface Need {
  model: string;
  /** The listed price, which the user's overrides. */
  tariff?: Tariff;
  input: number;
  least: number;
  most: number;
}

export interface Reservation {
  /** The tokens that the call may generate. */
  cap: number;
  /** Adds a reply to the total, on estimates if it has no figures, and gives its usage. */
  charge(reply: BackendReply): Usage;
  release(): void;
}

export interface Budget {
  reserve(need: Need): Promise<Reservation>;
  usage(): Usage;
}

/** Errs high: English runs to about four bytes a token. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3);
}

/** The dearest that a token in, and a token out, can be. */
function dearest({ input, output, cacheWrite = 0, reasoning = 0 }: Price): Price {
  return { input: Math.max(input, cacheWrite), output: Math.max(output, reasoning) };
}

function mostCost(price: Price | undefined, inputTokens: number, outputTokens: number): number {
  return price ? costOf(price, { inputTokens, outputTokens, cachedTokens: 0 }) : 0;
}

export function noPriceError(model: string): QuorateError {
  const fix = `Add it to QUORATE_PRICES, or the prices option, as {"${model}":{"input":N,"output":N}} for a million tokens.`;
  return new QuorateError("invalid_option", `A cost limit needs a price for "${model}", and none is known. ${fix}`);
}

/** Holds a run's spend within its limits by setting aside, before each call, the most that the call can use. */
export function createBudget({ spent, maxTokens = Infinity, maxCost, prices }: BudgetOptions): Budget {
  let total = spent;
  const held = new Set<{ tokens: number; cost: number; released: Promise<void> }>();

  /** The output tokens that each limit leaves, after the input and the calls in flight. */
  function room(input: number, price: Price | undefined): { tokens: number; cost: number } {
    let tokens = maxTokens - total.inputTokens - total.outputTokens - input;
    let money = (maxCost ?? Infinity) - (total.cost ?? 0) - mostCost(price, input, 0);
    for (const other of held) {
      tokens -= other.tokens;
      money -= other.cost;
    }
    return { tokens, cost: money < 0 ? -1 : price?.output ? (money * 1e6) / price.output : Infinity };
  }

  function hold({ input }: Need, cap: number, price: Price | undefined, tariff: Tariff | undefined): Reservation {
    let wake = (): void => {};
    const released = new Promise<void>((resolve) => {
      wake = resolve;
    });
    const entry = { tokens: input + cap, cost: mostCost(price, input, cap), released };
    held.add(entry);
    return {
      cap,
      charge({ usage: given, text, truncated }) {
        const generated = truncated ? cap : Math.min(cap, estimateTokens(text));
        const tokens = given ?? { inputTokens: input, outputTokens: generated, cachedTokens: 0 };
        const usage: Usage = {
          calls: 1,
          inputTokens: tokens.inputTokens,
          outputTokens: tokens.outputTokens,
          cachedTokens: tokens.cachedTokens,
          estimated: !given,
          cost: tariff ? costOf(tariff.at(tokens.inputTokens), tokens) : null,
          ...(tariff?.currency && { currency: tariff.currency }),
        };
        total = addUsage(total, usage);
        return usage;
      },
      release() {
        held.delete(entry);
        wake();
      },
    };
  }

  async function reserve(need: Need): Promise<Reservation> {
    const tariff = givenTariff(prices, need.model) ?? need.tariff;
    if (maxCost !== undefined && !tariff) throw noPriceError(need.model);
    const price = tariff && dearest(tariff.at(need.input));
    for (;;) {
      const left = room(need.input, price);
      const cap = Math.floor(Math.min(need.most, left.tokens, left.cost));
      if (cap < need.most && held.size > 0) await Promise.race([...held].map((other) => other.released));
      else if (cap >= need.least) return hold(need, cap, price, tariff);
      else {
        const state =
          left.tokens < need.least
            ? `${total.inputTokens + total.outputTokens} of ${maxTokens} tokens are spent`
            : `${(total.cost ?? 0).toFixed(4)} of the cost limit of ${maxCost} is spent`;
        const next = `the next call needs about ${need.input + need.least} tokens`;
        throw new ModelError("budget", `The budget is used up: ${state}, and ${next}. Resume with a higher limit.`);
      }
    }
  }

  return { reserve, usage: () => total };
}
