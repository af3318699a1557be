// The gate's last step, for faults that the writer has not fixed. It works a passage at a time, so that one bad
// sentence never costs a whole revision.

import type { Artifact } from "../../document/artifact.js";
import { withFile } from "../../document/artifact.js";
import { findMarkers, marker, replaceMarkers, withoutHoles, withoutMarkers } from "../../document/markers.js";
import type { Passage } from "../../document/passages.js";
import { passagesOf, passagesQuoted } from "../../document/passages.js";
import { lineEndOf, withLineEnds } from "../../document/patch.js";
import { comparable, coverage, plainText, wordsOf } from "../../document/plain-text.js";
import { restoreSection } from "../../document/restore.js";
import { MOST_PROPOSALS, MOST_QUESTIONS, questionKey } from "../../ledger/questions.js";
import type { Fault } from "../../ledger/types.js";
import type { Block } from "./blocks.js";
import { blocksNotIn, blocksOf } from "./blocks.js";
import type { RevisionRules } from "./guard-revision.js";
import { crewMarkers, guardRevision, isProse } from "./guard-revision.js";

/** An earlier passage with this share of its words in a new one was rewritten as that one. */
const REWRITTEN = 0.6;

/** Takes out or marks what has no support, and puts back what was lost or changed. */
export function repairRevision(
  before: Artifact,
  draft: Artifact,
  faults: readonly Fault[],
  rules: RevisionRules,
): Artifact {
  const gone = blocksNotIn(blocksOf(before), blocksOf(draft)).flatMap(({ text }) => passagesOf(text));
  const owed = faults.flatMap(({ was }) => was ?? []);
  let artifact = withinLimits(draft, rules);
  for (const fault of faults) {
    if (!fault.now || (fault.kind === "unsupported" && rules.invented === "flag" && !fault.figure)) continue;
    const mayMark = fault.kind === "unsupported" && crewMarkers(artifact, rules, "proposal").length < MOST_PROPOSALS;
    artifact = rewritePassages(before, artifact, fault, (passage) => {
      const words = new Set(wordsOf(passage.text));
      const origins = gone.filter(({ text }) => coverage(text, words) >= REWRITTEN);
      const [was, more] = fault.kind === "changed" ? passagesQuoted(gone, fault.was ?? "") : [];
      owed.push(...origins.map(({ text }) => text));
      if (was && !more && was.kind === passage.kind && passage.kind !== "row") return was.text;
      return mayMark ? marked(passage, fault.figure ?? fault.now ?? "") : without(passage, fault.figure);
    });
  }
  artifact = putBack(before, artifact, owed, rules.locked);
  // Marking a sentence takes the author's figures in it out of the stated text.
  const lost = guardRevision(before, artifact, rules).faults.flatMap(({ was }) => was ?? []);
  artifact = putBack(before, artifact, lost, rules.locked);
  return [...rules.locked].reduce((rest, id) => restoreSection(rest, before, id, []), artifact);
}

/** Adds the quoted passages of `before` again, each after the block that is most like the one that held it. */
export function putBack(
  before: Artifact,
  draft: Artifact,
  quotes: readonly string[],
  locked: ReadonlySet<string>,
): Artifact {
  const [old, blocks] = [blocksOf(before), blocksOf(draft, locked)];
  const gone = blocksNotIn(old, blocksOf(draft)).map((block) => ({ block, passages: passagesOf(block.text) }));
  const all = gone.flatMap(({ passages }) => passages);
  const standing = new Set(blocks.flatMap(({ text }) => passagesOf(text)).map(({ text }) => text));
  const owed = new Set(
    [...new Set(quotes)].flatMap((quote) => passagesQuoted(all, quote)).filter(({ text }) => !standing.has(text)),
  );
  const homes = blocks.filter((block) => !block.locked && block.kind !== "front" && isProse(block));
  const additions = new Map<Block, string[]>();
  for (const { block, passages } of gone) {
    const own = passages.filter((passage) => owed.has(passage));
    const home = own.length > 0 ? homeOf(block, homes, old) : undefined;
    if (home) additions.set(home, [...(additions.get(home) ?? []), standalone(own)]);
  }
  return blocks.reduceRight((artifact, block) => {
    const added = additions.get(block);
    const text = artifact.files[block.file] ?? "";
    if (!added) return artifact;
    const end = block.start + block.text.length;
    return withFile(
      artifact,
      block.file,
      text.slice(0, end) + withLineEnds(`\n\n${added.join("\n\n")}`, lineEndOf(text)) + text.slice(end),
    );
  }, draft);
}

function homeOf(lost: Block, homes: readonly Block[], old: readonly Block[]): Block | undefined {
  const likeness = blocksNotIn(homes, old).map((home) => ({
    home,
    share: coverage(lost.text, new Set(wordsOf(home.text))),
  }));
  const [best] = likeness.sort((a, b) => b.share - a.share);
  if (best && best.share >= 0.3) return best.home;
  const earlier = old.slice(0, old.indexOf(lost)).findLast(({ text }) => homes.some((home) => home.text === text));
  return homes.find((home) => home.text === earlier?.text) ?? homes.at(-1);
}

/** Rows come back under their header. All else comes back as paragraphs, which join no list around them. */
export function standalone(passages: readonly Passage[]): string {
  const rows = passages.filter(({ header }) => header);
  const others = passages.filter(({ header, kind }) => !header && (kind !== "row" || rows.length === 0));
  const table = rows.length > 0 ? [(rows[0]?.header ?? "") + rows.map(({ text }) => text).join("\n")] : [];
  return [...others.map(({ kind, text }) => (kind === "heading" ? plainText(text) : text)), ...table].join("\n\n");
}

/** Rewrites the new passages that a fault quotes. Kept blocks are never touched. */
function rewritePassages(
  before: Artifact,
  draft: Artifact,
  { kind, now = "" }: Fault,
  rewrite: (passage: Passage) => string,
): Artifact {
  for (const block of blocksNotIn(blocksOf(draft), blocksOf(before)).filter(isProse)) {
    // What is already marked needs no support.
    const isOpen = ({ text, proposed }: Passage): boolean =>
      kind !== "unsupported" || (!proposed && comparable(withoutMarkers(text)) !== "");
    const found = passagesQuoted(passagesOf(block.text).filter(isOpen), now);
    if (found.length === 0) continue;
    const text = found.reduceRight(
      (rest, passage) => rest.slice(0, passage.start) + (rewrite(passage) || "\0") + rest.slice(passage.end),
      block.text,
    );
    const file = draft.files[block.file] ?? "";
    const rest = withoutHoles(text).trimEnd();
    const end = block.start + block.text.length + (rest ? 0 : block.gap.length);
    return withFile(draft, block.file, file.slice(0, block.start) + rest + file.slice(end));
  }
  return draft;
}

/** The passage as a proposal. In a row, only the cells at fault are. */
function marked(passage: Passage, atFault: string): string {
  const propose = (text: string): string => {
    const questions = findMarkers(text)
      .filter(({ kind }) => kind === "question")
      .map(({ raw }) => raw);
    const words = withoutMarkers(text, true).trim();
    return [words.length < 900 ? marker("proposal", words) : "", ...questions].join(" ").trim();
  };
  if (passage.kind === "sentence") return propose(passage.text);
  if (passage.kind !== "row") return without(passage, atFault);
  const fault = comparable(atFault);
  const isAtFault = (cell: string): boolean =>
    comparable(cell) !== "" && (comparable(cell).includes(fault) || fault.includes(comparable(cell)));
  return passage.text
    .split("|")
    .map((cell) => (isAtFault(cell) ? ` ${propose(cell)} ` : cell))
    .join("|");
}

/** A heading, a table's header and a field of front matter cannot go, so they lose only the figure. */
function without({ kind, text, header }: Passage, figure: string | undefined): string {
  const isFrame = kind === "heading" || (kind === "row" && !header) || /^[\w-]+: /.test(text);
  return isFrame ? text.replace(figure ?? "", "").replace(/ {2,}/g, " ") : "";
}

/** Takes out the questions and proposals past the limits, the last first. */
function withinLimits(draft: Artifact, rules: RevisionRules): Artifact {
  const extra = [
    ...crewMarkers(draft, rules, "question").slice(MOST_QUESTIONS),
    ...crewMarkers(draft, rules, "proposal").slice(MOST_PROPOSALS),
  ].map(questionKey);
  const drop = (text: string): string =>
    withoutHoles(replaceMarkers(text, (found) => (extra.includes(questionKey(found)) ? "\0" : found.raw)));
  return { ...draft, files: Object.fromEntries(Object.entries(draft.files).map(([path, text]) => [path, drop(text)])) };
}
