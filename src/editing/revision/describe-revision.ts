import { diffArrays } from "diff";
import type { Artifact } from "../../document/artifact.js";
import { allText } from "../../document/artifact.js";
import { findMarkers } from "../../document/markers.js";
import { pairSections } from "../../document/pair-sections.js";
import type { Passage } from "../../document/passages.js";
import { passagesOf } from "../../document/passages.js";
import { coverage, similarity, wordsOf } from "../../document/plain-text.js";
import type { Section } from "../../document/sections.js";
import { sectionsOf } from "../../document/sections.js";
import { questionKey } from "../../ledger/questions.js";
import type { Change, PendingDraft } from "../../ledger/types.js";
import type { SectionChange } from "../../report/section-changes.js";
import { sectionChanges } from "../../report/section-changes.js";
import { authorsFacts, vouchedBy } from "../facts.js";
import { blocksNotIn, blocksOf } from "./blocks.js";
import type { Guarded } from "./guard-revision.js";
import { standalone } from "./repair-revision.js";

/** A section with this share of its words in common with one that is gone is that one, retitled. */
const RETITLED = 0.5;
/** So is one that holds this share of its words, among any number of new ones. */
const EXTENDED = 0.8;

/** A revision's changes, one for each section that differs or has moved, with the writer's account of it. */
export function changesOf(
  before: Artifact,
  after: Artifact,
  notes: PendingDraft["notes"],
  guarded: Guarded,
  unsupported: readonly string[],
): Omit<Change, "id">[] {
  const differing = sectionChanges(before, after);
  const removed = new Set(differing.filter(({ kind }) => kind === "removed"));
  const changes = differing
    .filter(({ kind }) => kind !== "removed")
    .map((change) => {
      const was =
        change.kind === "added" ? [...removed].find((old) => isRetitled(before, after, old, change)) : undefined;
      if (was) removed.delete(was);
      return was
        ? { ...change, kind: "modified" as const, before: was.before, was: was.section }
        : { ...change, was: undefined };
    });
  const moved = movedSections(before, after);
  const onlyMoved = moved
    .filter(({ id }) => !changes.some(({ section }) => section === id))
    .map(({ id, title }) => ({ section: id, title, kind: "modified" as const, before: "", after: "", was: undefined }));

  return [...changes, ...onlyMoved, ...[...removed].map((change) => ({ ...change, was: undefined }))].map(
    (change): Omit<Change, "id"> => {
      const { section, title, kind, was } = change;
      const isMoved = moved.some(({ id }) => id === section);
      const told = notes.filter(({ sections }) => sections.includes(section) || sections.includes(was ?? ""));
      const distinct = (texts: string[]): string[] => [...new Set(texts.filter(Boolean))];
      const within = (text: string, texts: string[]): string[] | undefined => {
        const found = distinct(texts.filter((each) => text.includes(each)));
        return found.length > 0 ? found : undefined;
      };
      const verb = isMoved ? "Moved" : { added: "Added", modified: "Changed", removed: "Removed" }[kind];
      return {
        section,
        title,
        kind,
        description:
          distinct(told.map(({ description }) => description))
            .slice(0, 2)
            .join(" ") || `${verb} “${title}”.`,
        rationale:
          distinct(told.map(({ rationale }) => rationale))
            .slice(0, 2)
            .join(" ") || "It follows from the other changes.",
        feedback: distinct(told.flatMap(({ feedback }) => feedback)),
        was,
        moved: isMoved || undefined,
        removed: within(
          change.before,
          guarded.removed.map(({ text }) => text),
        ),
        flagged: within(change.after, [...guarded.unsourced.map(({ text }) => text), ...unsupported]),
      };
    },
  );
}

/** What each new proposal took the place of, by the proposal's key. */
export function replacedByProposals(before: Artifact, after: Artifact): Map<string, string> {
  const [old, now] = [blocksOf(before), blocksOf(after)];
  const fresh = blocksNotIn(now, old)
    .flatMap(({ text }) => {
      const block = findMarkers(text).find((each) => each.block);
      return block
        ? [{ text, proposal: block }]
        : passagesOf(text).map((passage) => ({
            text: passage.text,
            proposal: findMarkers(passage.text).find(({ kind }) => kind === "proposal"),
          }));
    })
    .map((each) => ({ ...each, words: new Set(wordsOf(each.text)) }));
  const replaced = new Map<string, string>();
  if (!fresh.some(({ proposal }) => proposal)) return replaced;
  const stated = vouchedBy(allText(after));
  for (const block of blocksNotIn(old, now)) {
    const taken = new Map<string, Passage[]>();
    const passages = passagesOf(block.text).filter(({ proposed, text }) => !proposed && findMarkers(text).length === 0);
    for (const passage of passages) {
      const unstated = authorsFacts(passage.text).find(({ kind, key }) => kind !== "row" && !stated.has(key));
      const likeness = fresh.map((each) => ({ ...each, share: coverage(passage.text, each.words) }));
      const [best] = likeness.sort(
        (a, b) => b.share - a.share || Number(Boolean(a.proposal)) - Number(Boolean(b.proposal)),
      );
      const holder =
        unstated && fresh.find(({ proposal }) => proposal?.block && vouchedBy(proposal.block).has(unstated.key));
      const proposal = holder?.proposal ?? (best && best.share >= 0.5 ? best.proposal : undefined);
      if (proposal) taken.set(questionKey(proposal), [...(taken.get(questionKey(proposal)) ?? []), passage]);
    }
    for (const [key, own] of taken) {
      const isBlock = fresh.some(({ proposal }) => proposal?.block && questionKey(proposal) === key);
      const text = !isBlock
        ? own.map((each) => each.text).join(" ")
        : own.length === passages.length
          ? block.text
          : standalone(own);
      replaced.set(key, [replaced.get(key) ?? [], text].flat().join(isBlock ? "\n\n" : " "));
    }
  }
  return replaced;
}

function isRetitled(before: Artifact, after: Artifact, old: SectionChange, added: SectionChange): boolean {
  const opensBoth = [before, after].every(
    (artifact, index) => sectionsOf(artifact).find(({ level }) => level > 0)?.id === [old, added][index]?.section,
  );
  const body = old.before.replace(/^.*/, "");
  const isExtended = coverage(body, new Set(wordsOf(added.after))) >= EXTENDED;
  return opensBoth || isExtended || similarity(old.before, added.after) >= RETITLED;
}

function movedSections(before: Artifact, after: Artifact): Section[] {
  const pairs = pairSections(before, after);
  const kept = new Set(pairs.values());
  const runs = diffArrays(
    sectionsOf(before).filter((section) => kept.has(section)),
    sectionsOf(after).flatMap((section) => pairs.get(section) ?? []),
    { maxEditLength: 1000 },
  );
  const moved = new Set(runs?.flatMap((run) => (run.added ? run.value : [])));
  return sectionsOf(after).filter((section) => moved.has(pairs.get(section) ?? section) && pairs.has(section));
}
