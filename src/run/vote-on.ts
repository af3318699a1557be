import { holdVote } from "../agents/hold-vote.js";
import { sourceMaterial } from "../agents/material.js";
import { type Candidate, MOST_CANDIDATES } from "../agents/ranker.js";
import type { Crew } from "../crew/crew.js";
import { loadCrew } from "../crew/load-crew.js";
import { readPrompt } from "../crew/template.js";
import { mainText } from "../document/artifact.js";
import { checkText } from "../document/check-text.js";
import type { Warn } from "../document/decode.js";
import { readDocument } from "../document/read-document.js";
import { QuorateError } from "../errors.js";
import type { Ranking } from "../ledger/ranking.js";
import { ModelError } from "../models/model-error.js";
import type { Usage } from "../models/types.js";
import { readInputs, readSources } from "./material.js";
import type { ScoreOptions } from "./options.js";
import { openUnstoredModels } from "./review-once.js";
import { addWarning } from "./warnings.js";

export interface VoteOptions extends Omit<ScoreOptions, "crew" | "judge" | "template"> {
  /** The panel of its last stage votes. The default is a reader, an expert and a sceptic. */
  crew?: string | Crew;
  /** The default is the crew's, or `borda`. */
  tally?: Ranking["tally"];
  /** With `ask`, a tie has no winner. The default is the crew's, or `earlier`. */
  tie?: "earlier" | "ask";
}

export interface VoteResult extends Ranking {
  /** The winner's text. */
  text: string | null;
  candidates: Candidate[];
  warnings: string[];
  usage: Usage;
}

type Given = string | { text: string; name?: string };

/** A panel ranks files or texts, with no writer and no stored run. A text without a name goes by its number, from 1. */
export async function voteOn(given: readonly Given[], options: VoteOptions = {}): Promise<VoteResult> {
  const warnings: string[] = [];
  const warn = (message: string): void => addWarning({ warnings }, message);
  const candidates = await readCandidates(given, warn);
  const crew = await loadCrew(options.crew ?? (await defaultCrew()));
  const [name = "", stage] = Object.entries(crew.definition.stages).at(-1) ?? [];
  const panel = Object.keys(stage?.panel.reviewers ?? {});
  if (!stage || panel.length === 0)
    throw new QuorateError("invalid_option", `The ${crew.definition.name} crew has no panel, so nobody can vote.`);
  const { tally = stage.candidates?.tally ?? "borda", tie = stage.candidates?.tie ?? "earlier" } = options;
  if (!["borda", "plurality"].includes(tally) || !["earlier", "ask"].includes(tie))
    throw new QuorateError("invalid_option", "The tally is borda or plurality, and the tie is earlier or ask.");
  const { inputs } = readInputs(crew.definition, options.set ?? {}, [name], warn);
  const material = sourceMaterial(await readSources(options, warn), candidates.map(({ text }) => text).join("\n"));
  const models = await openUnstoredModels(crew, { inputs }, options);
  const errors: ModelError[] = [];
  const ranking = await holdVote({
    candidates,
    speakers: panel.map((reviewer) => models.speaker(reviewer, 0, options.brief ?? "")),
    material,
    rules: { ...stage.panel, tally, tie },
    onError(reviewer, error) {
      if (!(error instanceof ModelError) || error.fatal || errors.push(error) === panel.length) throw error;
      warn(`${reviewer} abstained: ${error.message}`);
      return error.message;
    },
  });
  const text = candidates.find((each) => each.name === ranking.winner)?.text ?? null;
  return { ...ranking, text, candidates, warnings, usage: models.usage() };
}

async function readCandidates(given: readonly Given[], warn: Warn): Promise<Candidate[]> {
  const refuse = (message: string): never => {
    throw new QuorateError("invalid_input", message);
  };
  if (given.length < 2 || given.length > MOST_CANDIDATES)
    refuse(`A vote takes 2 to ${MOST_CANDIDATES} candidates, and was given ${given.length}.`);
  const candidates: Candidate[] = [];
  for (const [index, each] of given.entries()) {
    const isFile = typeof each === "string";
    const name = isFile ? each : (each.name ?? String(index + 1));
    const text = isFile ? mainText((await readDocument(each, warn)).artifact) : each.text;
    if (!text.trim()) refuse(`The candidate ${name} is empty.`);
    checkText(text, `The candidate ${name}`);
    const twin = candidates.find((other) => other.text.trim() === text.trim());
    if (twin) refuse(`The candidates ${twin.name} and ${name} are the same, and would split a vote. Leave one out.`);
    if (candidates.some((other) => other.name === name)) refuse(`Two candidates are named ${name}. Rename one.`);
    candidates.push({ name, text });
  }
  return candidates;
}

async function defaultCrew(): Promise<Crew> {
  const { defineCrew } = await import("../crew/define-crew.js");
  const voters = ["reader", "expert", "sceptic"];
  const agents = Object.fromEntries(voters.map((name) => [name, { prompt: readPrompt(`vote/${name}`) }]));
  return defineCrew({
    name: "vote",
    // A stage must name a writer, which a vote never calls.
    agents: { ...agents, writer: { prompt: "You write." } },
    agent: "writer",
    panel: { reviewers: Object.fromEntries(voters.map((name) => [name, {}])), quorum: 2 },
  });
}
