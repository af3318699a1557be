import type { ModelCheck } from "../run/check-models.js";
import { money, paragraphs, usageLine, wrap } from "./layout.js";
import { printable, style } from "./terminal.js";

export function doctorPage(checks: ModelCheck[]): string {
  return paragraphs(...printable(checks).map(describe));
}

function priceLine({ price }: ModelCheck): string {
  if (!price) return "unknown; give one in QUORATE_PRICES";
  if (price.input + price.output === 0) return "none";
  const [input, output] = [price.input, price.output].map((rate) => money(rate, price.currency, 2));
  return `${input} in and ${output} out, for a million tokens`;
}

function describe(check: ModelCheck): string {
  const { agents, model, server, key, headers, small, contextWindow, reasoning, maxOutputTokens, usage } = check;
  const opened = small !== undefined;
  const settings = {
    Agents: agents.join(", "),
    Server: server,
    Key: server && (key ? `from ${key}` : "none"),
    Headers: headers.join(", "),
    Context: opened && (contextWindow ? `${contextWindow.toLocaleString("en-US")} tokens` : "not stated"),
    Requests: opened && (small ? "one short thing at a time, as for a small model" : "whole typed replies"),
    Reasoning: server && (reasoning ?? "the provider's default"),
    "Reply cap": maxOutputTokens && `${maxOutputTokens} tokens`,
    Price: opened && priceLine(check),
  };
  return [
    style.bold(model ?? "No model"),
    ...Object.entries(settings).flatMap(([name, value]) => (value ? `  ${name.padEnd(10)} ${value}` : [])),
    ...check.notes.map((note) => wrap(`  ${style.yellow("Note:")} ${note}`, 4)),
    ...(usage ? [`  ${style.green("It works:")} a typed reply came back (${usageLine(usage)}).`] : []),
    ...(check.problem ? [wrap(`  ${style.red("Problem:")} ${check.problem}`, 4)] : []),
  ].join("\n");
}
