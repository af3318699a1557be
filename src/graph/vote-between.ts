import { compare } from "../agents/comparer.js";
import { briefingOf, sourceMaterial } from "../agents/material.js";
import type { Stage } from "../crew/schema.js";
import { areClose, bestVersion, compareVersions } from "../evaluation/best-version.js";
import { isMajority } from "../evaluation/vote.js";
import type { Ledger, Round, Version } from "../ledger/types.js";
import { contenders, lineage } from "../ledger/versions.js";
import { editsWhole } from "../run/editing-mode.js";
import type { Examined } from "../run/examine.js";
import type { Session } from "../run/session.js";
import { artifactOf, stageOf } from "../run/subject.js";
import { returnTo } from "./conclude.js";

/**
 * Where a revision and the best version before it score too closely to tell apart, the panel chooses between them,
 * unlabelled and in alternating order. The revision needs a majority, so the earlier one wins a split.
 */
export async function voteBetween(
  session: Session,
  ledger: Ledger,
  { version, subject }: Examined,
  round: Round,
): Promise<void> {
  const stage = stageOf(session, ledger);
  if (winsTie(ledger, version, stage)) {
    version.preferred = true;
    return;
  }
  const earlier = bestVersion(contenders(ledger).filter((each) => each.ballots && each !== version));
  if (
    !earlier ||
    version.iteration !== ledger.iteration ||
    stage.exits.regression ||
    !areClose(version, earlier, stage.scale)
  )
    return;
  const speakers = await Promise.all(Object.keys(stage.panel.reviewers).map((name) => session.speaker(name, ledger)));
  if (
    speakers.some((each) => each.small || each.scripted?.("compare") === false) ||
    !(await editsWhole(session, ledger))
  )
    return;

  const textOf = async (each: Version): Promise<string> => {
    const { files, folder } = await artifactOf(session, each);
    return Object.entries(files)
      .map(([path, text]) => (folder ? `@@ file ${path}\n${text}` : text))
      .join("\n\n");
  };
  const shared = [...sourceMaterial(subject.sources), ...briefingOf(ledger, subject).slice(0, 1)];
  const ballots = await Promise.all(
    speakers.map(async (speaker, index) => {
      const [a, b] = (index + ledger.iteration) % 2 === 0 ? [earlier, version] : [version, earlier];
      try {
        const { better, reason } = await compare(speaker, shared, [await textOf(a), await textOf(b)]);
        return { reviewer: speaker.name, prefers: better === undefined ? null : (better === 0 ? a : b).id, reason };
      } catch (error) {
        return { reviewer: speaker.name, prefers: null, reason: session.recordError(speaker.name, error) };
      }
    }),
  );
  round.comparison = { against: earlier.id, ballots };
  version.preferred = isMajority(
    stage.panel,
    ballots.filter(({ prefers }) => prefers === version.id).map(({ reviewer }) => reviewer),
  );
  if (!version.preferred)
    await returnTo(session, ledger, earlier, `The panel did not prefer ${version.id} to ${earlier.id}.`);
}

/** Work that a person asked for is not rolled back on a tie. */
function winsTie(ledger: Ledger, version: Version, stage: Stage): boolean {
  const rival = bestVersion(contenders(ledger).filter((each) => each !== version));
  if (!rival) return false;
  const isTie =
    compareVersions(version, rival) === 0 || (!stage.exits.regression && areClose(version, rival, stage.scale));
  const asked = ledger.feedback.filter(({ source, score }) => source === "user" && score !== 0).map(({ id }) => id);
  const shared = lineage(ledger, rival.id);
  const own = lineage(ledger, version.id).filter((each) => !shared.includes(each));
  return isTie && own.some(({ changes }) => changes.some(({ feedback }) => feedback.some((id) => asked.includes(id))));
}
