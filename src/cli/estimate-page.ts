import type { Estimate, Range } from "../run/estimate-run.js";
import { money, paragraphs, table, wrap } from "./layout.js";
import { printable, style } from "./terminal.js";

const COUNT = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

export function estimatePage(estimate: Estimate): string {
  const { models, calls, tokens, cost, currency, unpriced } = printable(estimate);
  const row = (name: string, { low, likely, high }: Range, show: (value: number) => string): string[] => [
    name,
    ...[low, likely, high].map((value) => show(value)),
  ];
  const rows = [
    row("Calls", calls, String),
    row("Tokens", tokens, COUNT.format),
    cost
      ? row("Cost", cost, (value) => money(value, currency, value > 0 && value < 0.01 ? 4 : 2))
      : ["Cost", "unknown"],
  ];
  const cases =
    "Low: the run ends at its first chance. Likely: it takes two iterations. High: it takes every iteration, with " +
    "retries. --max-iterations, --max-tokens and --max-cost lower it. No model was called.";
  return paragraphs(
    style.bold(`Estimate for ${models.join(", ")}`),
    table(["", "low", "likely", "high"], rows, "  "),
    unpriced.length > 0 && wrap(`No price is known for ${unpriced.join(", ")}. Give one in QUORATE_PRICES.`, 0),
    style.dim(wrap(cases, 0)),
  );
}
