import type { Artifact } from "../../document/artifact.js";
import { mainText } from "../../document/artifact.js";
import type { Marker } from "../../document/markers.js";
import { findMarkers, withoutInlineMarkers, withoutMarkers } from "../../document/markers.js";
import { passagesOf } from "../../document/passages.js";
import { countWords } from "../../document/plain-text.js";
import { sectionsOf } from "../../document/sections.js";
import { isCodeFile, isFileSection } from "../../document/target.js";
import { MOST_PROPOSALS, MOST_QUESTIONS, questionKey } from "../../ledger/questions.js";
import type { Fault, Sum } from "../../ledger/types.js";
import type { Fact } from "../facts.js";
import { vouchedBy, withoutPlaceholders } from "../facts.js";
import type { GuardRules } from "../guards.js";
import { CHATTER, ELISION, FACT_NAMES, inventedIn, reopenedFaults, SHORT_SECTION } from "../guards.js";
import type { Block } from "./blocks.js";
import { blocksNotIn, blocksOf } from "./blocks.js";
import { emptiedSections, inContext, isIn, lossesOf } from "./losses.js";
import { checkSums } from "./sums.js";

export interface RevisionRules extends GuardRules {
  /** Section ids. */
  locked: ReadonlySet<string>;
  sums: readonly Sum[];
  /** Passages of the earlier text that may go or change, because a request covers them. */
  permitted: readonly string[];
  /** Someone asked for a cut. */
  mayShrink: boolean;
  /** The most words, and the keys of the author's own markers, which count against no limit. */
  limit?: number;
  authorsMarkers: ReadonlySet<string>;
}

export interface Guarded {
  faults: Fault[];
  /** The author's facts that went with permission, and the figures and links that no source holds. */
  removed: Fact[];
  unsourced: Fact[];
  sums: Sum[];
  /** It breaks a promise, so it must not become a version. Length and the number of markers break none. */
  harmful: boolean;
}

/** What code can say against a revision. The document is taken whole, so a fact that moved is not lost. */
export function guardRevision(before: Artifact, after: Artifact, rules: RevisionRules): Guarded {
  const [old, now] = [blocksOf(before), blocksOf(after)];
  const [gone, fresh] = [blocksNotIn(old, now), blocksNotIn(now, old)];
  const [oldText, newText] = [proseOf(before), proseOf(after)];
  const freshProse = fresh.filter(isProse).map(({ text }) => text);

  const goneProse = gone.filter(isProse).map(({ text }) => text);
  const { lost, removed } = lossesOf(goneProse, freshProse, newText, rules);

  let stated: Set<string> | undefined;
  const isGiven = (key: string): boolean => {
    if (rules.isKnown(key)) return true;
    stated ??= vouchedBy(oldText);
    return stated.has(key);
  };
  const sums = checkSums(rules.sums, isGiven, rules.invented !== "refuse");
  const isKnown = (key: string): boolean => isGiven(key) || sums.keys.has(key);
  const unsourced = freshProse
    .flatMap(passagesOf)
    .filter(({ proposed }) => !proposed)
    .flatMap((passage) =>
      inventedIn(inContext(passage), isKnown)
        .filter((fact) => isIn(fact, passage))
        .map((fact) => ({ fact, passage })),
    );
  const invented = unsourced
    .filter(({ fact }) => rules.invented === "refuse" || sums.wrong.has(fact.key))
    .map(
      ({ fact, passage }): Fault => ({
        kind: "unsupported",
        message:
          sums.wrong.get(fact.key) ??
          `No source holds the ${FACT_NAMES[fact.kind]} “${fact.text}”. Propose it, give its sum, or leave it out.`,
        now: passage.text,
        figure: fact.text,
      }),
    );

  const harms = [
    ...lost,
    ...reopenedFaults(oldText, newText, rules.permitted).map((message): Fault => ({ kind: "other", message })),
    ...emptiedSections(before, after, rules),
    ...invented,
    ...remarksIn(fresh, old),
    ...faultsOfWhole(before, after, gone.length > 0 && !rules.mayShrink, rules),
  ];
  return {
    faults: [...harms, ...excessOf(before, after, rules)],
    removed,
    unsourced: unsourced.map(({ fact }) => fact),
    sums: sums.sound,
    harmful: harms.length > 0,
  };
}

/** The markers that the crew has put into a document, in reading order. */
export function crewMarkers(artifact: Artifact, { authorsMarkers }: RevisionRules, kind: Marker["kind"]): Marker[] {
  return findMarkers(proseOf(artifact)).filter((each) => each.kind === kind && !authorsMarkers.has(questionKey(each)));
}

export function isProse({ file, section }: Block): boolean {
  return !isFileSection(section) || !isCodeFile({ kind: "file", path: file });
}

function proseOf({ main, files }: Artifact): string {
  const prose = Object.entries(files).filter(([path]) => path === main || !isCodeFile({ kind: "file", path }));
  return prose.map(([, text]) => text).join("\n\n");
}

function remarksIn(fresh: readonly Block[], old: readonly Block[]): Fault[] {
  const patterns = [ELISION, CHATTER].filter((pattern) => !old.some(({ text }) => pattern.test(text)));
  return fresh
    .filter(({ text }) => patterns.some((pattern) => pattern.test(text)))
    .flatMap(({ text }) => passagesOf(text))
    .filter(({ text }) => patterns.some((pattern) => pattern.test(text)))
    .map(({ text }) => ({ kind: "remark", message: "This is a remark about the text, and no part of it.", now: text }));
}

function faultsOfWhole(before: Artifact, after: Artifact, checkLength: boolean, { locked }: RevisionRules): Fault[] {
  const textOf = (artifact: Artifact): string[] =>
    sectionsOf(artifact).map(({ heading, body }) => (heading + body).trimEnd());
  const kept = new Set(textOf(after));
  const changed = sectionsOf(before).filter(
    ({ id, heading, body }) => locked.has(id) && !kept.has((heading + body).trimEnd()),
  );
  const words = ({ files }: Artifact): number =>
    countWords(withoutPlaceholders(withoutInlineMarkers(Object.values(files).join("\n\n"))));
  const shrinks = checkLength && words(before) >= SHORT_SECTION && words(after) * 2 < words(before);
  return [
    ...changed.map(({ title }) => `The section “${title}” is locked. Add nothing to it.`),
    ...(shrinks ? ["It cuts the document by more than half, which nobody asked for."] : []),
  ].map((message) => ({ kind: "other", message }));
}

function excessOf(before: Artifact, after: Artifact, rules: RevisionRules): Fault[] {
  const count = (kind: Marker["kind"]): number => crewMarkers(after, rules, kind).length;
  const words = countWords(mainText(after));
  const questions = crewMarkers(after, rules, "question");
  const repeated = questions.find((each, index) =>
    questions.slice(0, Math.min(index, 50)).some((other) => questionKey(other) === questionKey(each)),
  );
  const stray = blocksNotIn(blocksOf(after), blocksOf(before)).find(({ text }) =>
    /\[proposed below:/i.test(withoutMarkers(text)),
  );
  return [
    count("question") > MOST_QUESTIONS &&
      `It has ${count("question")} open questions of the crew's. Keep the weightiest ${MOST_QUESTIONS} in the document.`,
    repeated && `It asks “${repeated.text}” twice.`,
    count("proposal") > MOST_PROPOSALS &&
      `It has ${count("proposal")} proposals, and may have ${MOST_PROPOSALS}. Group those that belong together.`,
    stray &&
      `In “${stray.text.slice(0, 80)}”, [proposed below: …] must stand alone on a line, above one list, table or paragraph.`,
    rules.limit !== undefined &&
      words > rules.limit &&
      `It has ${words} words, and may have ${rules.limit}. Cut at least ${words - rules.limit + 20}, from the crew's own additions first.`,
  ].flatMap((message) => (message ? [{ kind: "other" as const, message }] : []));
}
