// What spans say. Only `contentAttributes` holds any of a document: titles, section ids, reasons and error messages
// can all quote it, so they are left out.
import type { Attributes } from "@opentelemetry/api";
import type { Scores } from "../ledger/types.js";
import type { CallRecord, Usage } from "../models/types.js";
import type { RunEvent } from "../run/events.js";
import type { RunRecord } from "../store/store.js";

export function runAttributes({ status, exitReason, iterations, scores }: RunRecord): Attributes {
  return {
    "quorate.run.status": status,
    "quorate.run.exit_reason": exitReason ?? undefined,
    "quorate.run.iterations": iterations,
    ...scoreAttributes(scores),
  };
}

export function usageAttributes({ inputTokens, outputTokens, cachedTokens, estimated, cost }: Usage): Attributes {
  return {
    "gen_ai.usage.input_tokens": inputTokens,
    "gen_ai.usage.output_tokens": outputTokens,
    "gen_ai.usage.cache_read.input_tokens": cachedTokens,
    "quorate.usage.estimated": estimated,
    "quorate.usage.cost": cost ?? undefined,
  };
}

/** What an event adds to the span of the node in which it happens. */
export function eventAttributes(event: RunEvent): Attributes {
  switch (event.type) {
    case "node:start":
      return { "quorate.stage": event.stage, "quorate.iteration": event.iteration };
    case "gate":
      return {
        "quorate.gate.passed": event.passed,
        "quorate.gate.attempt": event.attempt,
        "quorate.gate.missed": event.checks.filter(({ passed }) => passed === false).map(({ name }) => name),
        "quorate.gate.refusals": event.refusals.length,
        "quorate.gate.next": event.next,
      };
    case "ballot":
      return { "quorate.ballot.vote": event.vote };
    case "vote":
      return {
        "quorate.vote.carried": event.carried,
        "quorate.vote.ballots": Object.entries(event.votes).map(([reviewer, vote]) => `${reviewer}: ${vote}`),
        ...scoreAttributes(event.scores),
      };
    case "ranking":
      return {
        "quorate.ranking.winner": event.winner ?? undefined,
        "quorate.ranking.points": event.standings.map(({ candidate, points }) => `${candidate}: ${points}`),
      };
    case "rollback":
      return { "quorate.rollback.from": event.from, "quorate.rollback.to": event.to };
    default:
      return {};
  }
}

export function contentAttributes({ prompt: [system = "", ...parts], reply, error }: CallRecord): Attributes {
  const text = (content: string): object[] => [{ type: "text", content }];
  const answer = { role: "assistant", parts: text(reply), finish_reason: error ? "error" : "stop" };
  return {
    "gen_ai.system_instructions": JSON.stringify(text(system)),
    "gen_ai.input.messages": JSON.stringify([{ role: "user", parts: text(parts.join("\n\n")) }]),
    "gen_ai.output.messages": JSON.stringify([answer]),
  };
}

function scoreAttributes(scores: Scores): Attributes {
  return Object.fromEntries(
    Object.entries(scores).map(([name, score]) => [`quorate.score.${name}`, score ?? undefined]),
  );
}
