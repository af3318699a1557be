import { type Command, Option } from "commander";
import type { VoteOptions, VoteResult } from "../../run/vote-on.js";
import { EXIT, interruptSignal } from "../exit.js";
import { jsonFlag, modelFlags, pairs, repeated, withFlags } from "../flags.js";
import { print, printable, printJson, printNote } from "../terminal.js";

type Flags = VoteOptions & { text?: string[]; json?: boolean };

export function voteCommand(program: Command): void {
  const command = program
    .command("vote")
    .description("have a panel rank candidates blind, and count the ballots")
    .argument("[files...]", "candidates, earliest first")
    .option("--text <text>", "a candidate given as text, after the files (repeatable)", repeated)
    .option("--brief <text>", "what the candidates are for")
    .option("--context <path>", "a file or folder that counts as a source (repeatable)", repeated)
    .option("--crew <crew>", "a crew whose panel votes (default: a reader, an expert and a sceptic)")
    .option("--set <name=value>", "one of the crew's inputs (repeatable)", pairs)
    .addOption(new Option("--tally <method>", "how to count (default: borda)").choices(["borda", "plurality"]))
    .addOption(new Option("--tie <rule>", "ask leaves a tie to you (default: earlier)").choices(["earlier", "ask"]));
  withFlags(command, jsonFlag, modelFlags).action(async (files: string[], { json, text = [], ...flags }: Flags) => {
    const signal = interruptSignal();
    const { voteOn } = await import("../../run/vote-on.js");
    const result = await voteOn([...files, ...text.map((each) => ({ text: each }))], { ...flags, signal });
    if (json) printJson(result);
    else {
      print(resultPage(printable(result)));
      for (const warning of result.warnings) printNote(`warning: ${printable(warning)}`);
    }
    if (result.winner === null) process.exitCode = EXIT.short;
  });
}

function resultPage({ message, standings, ballots, candidates }: VoteResult): string {
  const width = Math.max(...candidates.map(({ name }) => name.length));
  const rows = standings.map(({ candidate, points, vetoedBy }) => {
    const [opening = ""] =
      candidates
        .find(({ name }) => name === candidate)
        ?.text.trim()
        .split("\n") ?? [];
    const score = vetoedBy.length > 0 ? "vetoed" : `${points} pt`;
    return `${score.padStart(8)}  ${candidate.padEnd(width)}  ${opening.length > 70 ? `${opening.slice(0, 69)}…` : opening}`;
  });
  const cast = ballots.map(({ reviewer, ranking, vetoes, reason }) => {
    const vetoed = vetoes.length > 0 ? `; vetoes ${vetoes.join(", ")}` : "";
    return `${reviewer}: ${ranking.join(" > ") || "abstains"}${vetoed}\n  ${reason}`;
  });
  return [message, rows.join("\n"), ...cast].join("\n\n");
}
