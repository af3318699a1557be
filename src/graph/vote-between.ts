import { compare } from "../agents/comparer.js";
import { briefingOf, sourceMaterial } from "../agents/material.js";
import { areClose, bestVersion } from "../evaluation/best-version.js";
import { isMajority } from "../evaluation/vote.js";
import type { Ledger, Round, Version } from "../ledger/types.js";
import { contenders } from "../ledger/versions.js";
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
