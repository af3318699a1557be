import { checkFacts } from "../../agents/fact-checker.js";
import type { Subject } from "../../crew/crew.js";
import type { Artifact } from "../../document/artifact.js";
import { allText } from "../../document/artifact.js";
import { findMarkers, withoutMarkers } from "../../document/markers.js";
import { passagesOf, passagesQuoted } from "../../document/passages.js";
import { comparable } from "../../document/plain-text.js";
import { sectionsOf } from "../../document/sections.js";
import { questionKey } from "../../ledger/questions.js";
import type { Fault, Feedback, Ledger, PendingDraft } from "../../ledger/types.js";
import { factChecker } from "../../run/editing-mode.js";
import type { Session } from "../../run/session.js";
import { retryUntilValid } from "../../run/session.js";
import { guardRules, stageOf, subjectOf } from "../../run/subject.js";
import { locate } from "../../sources/locate.js";
import { resolveQueries } from "../../sources/table-query.js";
import { vouchedBy } from "../facts.js";
import { LENGTH_MEASURE, wordLimit } from "../length.js";
import { lockedSections } from "../locks.js";
import type { Block } from "./blocks.js";
import { blocksNotIn, blocksOf } from "./blocks.js";
import type { Guarded, RevisionRules } from "./guard-revision.js";
import { guardRevision } from "./guard-revision.js";
import { rewordingsOf } from "./rewordings.js";
import { workingArtifact } from "./write-revision.js";

/** A draft with all that the gate knows of it. */
export interface CheckedRevision {
  before: Artifact;
  after: Artifact;
  rules: RevisionRules;
  guarded: Guarded;
  faults: Fault[];
  /** Claims without support, in a crew that only reports them. */
  flagged: string[];
}

/** Runs the guards and the fact check on the ledger's draft. */
export async function checkRevision(session: Session, ledger: Ledger, draft: PendingDraft): Promise<CheckedRevision> {
  const stage = stageOf(session, ledger);
  const [before, after] = [await workingArtifact(session, ledger), await session.get<Artifact>(draft.artifact)];
  const subject = await subjectOf(session, ledger, after);
  const found = await factCheck(session, ledger, draft, before, subject);
  const requests = new Set(draft.notes.flatMap(({ feedback }) => feedback));
  const authors = subject.sources.filter(({ kind }) => kind === "input").flatMap(({ text }) => findMarkers(text));
  const given = guardRules(stage, subject);
  const queried = draft.sums.map((sum) => ({ sum, ...resolveQueries(sum.formula, subject.sources) }));
  const counted = vouchedBy(queried.flatMap(({ values }) => values).join("; "));
  const rules: RevisionRules = {
    ...given,
    isKnown: (key) => counted.has(key) || given.isKnown(key),
    locked: lockedSections(stage, sectionsOf(before)),
    sums: queried.map(({ sum, formula, values }) => (values.length > 0 ? { ...sum, formula, over: sum.formula } : sum)),
    permitted: draft.removals.filter(({ confirmed }) => confirmed).map(({ quote }) => quote),
    mayShrink: ledger.feedback.some(
      (item) => requests.has(item.id) && (item.source !== "automated" || item.from === LENGTH_MEASURE),
    ),
    limit: wordLimit(stage, subject, session.settings.words),
    authorsMarkers: new Set(authors.map(questionKey)),
  };
  const isFlagged = ({ kind }: Fault): boolean => kind === "unsupported" && stage.invented === "flag";
  const isPermitted = ({ was }: Fault): boolean =>
    was !== undefined && rules.permitted.some((quote) => comparable(quote).includes(comparable(was)));
  const guarded = guardRevision(before, after, rules);
  return {
    before,
    after,
    rules,
    guarded,
    faults: [...guarded.faults, ...found.filter((fault) => !isFlagged(fault) && !isPermitted(fault))],
    flagged: found.filter(isFlagged).flatMap(({ now }) => now ?? []),
  };
}

/** Returns the faults whose quotes code finds, and notes in the draft which removals a request covers. */
async function factCheck(
  session: Session,
  ledger: Ledger,
  draft: PendingDraft,
  before: Artifact,
  subject: Subject,
): Promise<Fault[]> {
  const [old, blocks] = [blocksOf(before), blocksOf(subject.artifact)];
  const [gone, written] = [blocksNotIn(old, blocks), blocksNotIn(blocks, old)];
  if (gone.length + written.length === 0) return [];
  const checked = draft.checked ? blocksOf(await session.get<Artifact>(draft.checked)) : [];
  const asked = draft.removals.flatMap((removal) => {
    const request = ledger.feedback.find(({ id }) => id === removal.feedback);
    return request && !removal.confirmed && mayRemove(request, removal.quote, gone)
      ? [{ removal, quote: removal.quote, request: request.text }]
      : [];
  });
  const original = subject.sources.findLast(({ kind }) => kind === "input")?.text;
  const speaker = await factChecker(session, ledger);
  const reply = await retryUntilValid(session, speaker.name, () =>
    checkFacts(speaker, {
      subject,
      blocks,
      gone,
      fresh: new Set(blocksNotIn(written, checked)),
      original: original === allText(before) ? undefined : original,
      rewordings: rewordingsOf(gone, written, original ?? ""),
      sums: draft.sums,
      removals: asked,
      earlier: draft.faults.filter(({ kind }) => kind !== "other"),
    }),
  );
  draft.checked = draft.artifact;
  for (const { now, quote } of reply.sourced ?? []) {
    const citation = locate(subject.sources, quote);
    if (citation) draft.supports = [...(draft.supports ?? []), { claim: now, citation }];
  }
  for (const [index, { removal }] of asked.entries()) {
    removal.confirmed = reply.removals.some(({ number, covered }) => covered && number === index + 1);
  }
  const [earlier, later] = [gone, written].map((some) => some.flatMap(({ text }) => passagesOf(text)));
  const authors = passagesOf(original ?? "");
  return reply.faults.flatMap(({ kind, was, now, why }): Fault[] => {
    const isOld = [earlier ?? [], authors].some((passages) => passagesQuoted(passages, was ?? "").length > 0);
    const found = passagesQuoted(later ?? [], now ?? "");
    const stated = passagesOf(withoutMarkers(written.map(({ text }) => text).join("\n\n")));
    if (kind === "unsupported")
      return now && passagesQuoted(stated, now).length > 0
        ? [{ kind, now, message: `Stated without support: ${why}` }]
        : [];
    if (!was || !isOld) return [];
    return now && found.length > 0
      ? [{ kind: "changed", was, now, message: `Changed in meaning: ${why}` }]
      : [{ kind: "lost", was, message: `Lost: ${why}` }];
  });
}

/** A person may ask for anything to go. A reviewer or measure must have quoted it, unless it is code to be corrected. */
function mayRemove(request: Feedback, quote: string, gone: readonly Block[]): boolean {
  if (request.source === "user" || request.from === LENGTH_MEASURE) return true;
  const words = comparable(quote);
  const named = (request.remove ?? [])
    .map(comparable)
    .some((each) => each && (each.includes(words) || words.includes(each)));
  return (
    named ||
    (request.source === "agent" && gone.some(({ kind, text }) => kind === "fence" && comparable(text).includes(words)))
  );
}
