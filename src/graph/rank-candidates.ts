import { holdVote } from "../agents/hold-vote.js";
import { sourceMaterial } from "../agents/material.js";
import { openPause } from "../ledger/pauses.js";
import type { Contest } from "../ledger/ranking.js";
import type { Ledger } from "../ledger/types.js";
import { currentVersion } from "../ledger/versions.js";
import { plural } from "../report/plural.js";
import type { Session } from "../run/session.js";
import { sourcesOf, stageOf } from "../run/subject.js";
import { chooseCandidate, textOf } from "./candidates.js";
import type { NodeOutcome } from "./routes.js";

/** The panel ranks the candidates that passed the gate. The winner goes on to review; with none, a person chooses. */
export async function rankCandidates(session: Session, ledger: Ledger, contest: Contest): Promise<NodeOutcome<"gate">> {
  const { panel, candidates: rules, approval } = stageOf(session, ledger);
  for (const version of ledger.versions.slice(contest.since)) version.preferred = false;
  const goOnWith = async (id = ""): Promise<NodeOutcome<"gate">> => {
    await chooseCandidate(session, ledger, id);
    return currentVersion(ledger)?.ballots ? "reviewed" : "passed";
  };
  // One candidate needs no ranking, and a veto can still stop it at its review.
  if (contest.passed.length === 1) return goOnWith(contest.passed[0]?.version);
  const candidates = await Promise.all(
    contest.passed.map(async (each) => ({ ...each, text: await textOf(session, ledger, each.version) })),
  );
  const ranking = await holdVote({
    candidates: candidates.map(({ version, text }) => ({ name: version, text })),
    speakers: await Promise.all(Object.keys(panel.reviewers).map((name) => session.speaker(name, ledger))),
    material: sourceMaterial(await sourcesOf(session, ledger)),
    rules: { ...panel, tally: rules?.tally ?? "borda", tie: rules?.tie ?? "earlier" },
    onError: (reviewer, error) => session.recordError(reviewer, error),
  });
  ledger.rankings = [...(ledger.rankings ?? []), { stage: ledger.stage, ...ranking, candidates }];
  session.emit("ranking", { stage: ledger.stage, ...ranking });
  if (ranking.winner) return goOnWith(ranking.winner);

  const leader = ranking.standings[0]?.candidate ?? "";
  await chooseCandidate(session, ledger, leader);
  ledger.tried = false;
  const listed = ranking.standings.map(({ candidate, points, vetoedBy }) => {
    const { author, text = "" } = candidates.find(({ version }) => version === candidate) ?? {};
    const standing = vetoedBy.length > 0 ? `vetoed by ${vetoedBy.join(", ")}` : plural(points, "point");
    const line = text.replace(/\s+/g, " ");
    return `- ${candidate}, from ${author}: ${line.length > 120 ? `${line.slice(0, 120)}…` : line} (${standing})`;
  });
  const message = [`${ranking.message} Unless you choose another, the run goes on with ${leader}.`, ...listed].join(
    "\n",
  );
  openPause(ledger, "review", message, approval, "Approve it or give feedback. Add --choose VERSION for another.");
  if (!session.settings.unattended || approval) return "undecided";
  ledger.outcome = { status: "stopped", reason: "needs_input", message };
  return "exit";
}
