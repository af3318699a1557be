import type { Artifact } from "../../document/artifact.js";
import { withoutInlineMarkers } from "../../document/markers.js";
import { type Passage, passagesOf } from "../../document/passages.js";
import { comparable, coverage, wordsOf } from "../../document/plain-text.js";
import { sectionsOf } from "../../document/sections.js";
import type { Fault } from "../../ledger/types.js";
import { keptIn, lostColumns } from "../facts/kept.js";
import { authorsFacts, cellsOfRow, type Fact, vouchedBy, withoutPlaceholders } from "../facts.js";
import { FACT_NAMES, isQuoted, newlyTicked } from "../guards.js";
import type { RevisionRules } from "./guard-revision.js";

/** The author's facts in the blocks that are `gone` which the new text lacks: as faults, or `removed` on request. */
export function lossesOf(
  gone: readonly string[],
  fresh: readonly string[],
  whole: string,
  rules: RevisionRules,
): { lost: Fault[]; removed: Fact[] } {
  if (gone.length === 0) return { lost: [], removed: [] };
  const [before, after] = [gone.join("\n\n"), withoutInlineMarkers(fresh.join("\n\n"))];
  const isKept = keptIn(withoutInlineMarkers(whole), before, after);
  const [lost, removed]: [Fault[], Fact[]] = [[], []];
  for (const block of gone) {
    for (const passage of passagesOf(block)) {
      for (const fact of authorsFacts(inContext(passage, block))) {
        if (isKept(fact) || !rules.isAuthors(fact.key) || !isIn(fact, passage)) continue;
        const message = `It drops the author's ${FACT_NAMES[fact.kind]} “${fact.text.slice(0, 80)}”. Keep it as written, outside brackets.`;
        if (rules.permitted.some((quote) => covers(quote, fact, passage))) removed.push(fact);
        else lost.push({ kind: "lost", message, was: passage.text });
      }
    }
  }
  for (const { heading, rows } of lostColumns(withoutPlaceholders(before), after)) {
    const isOwed = (row: string): boolean =>
      rules.isAuthors(`row:${cellsOfRow(row).map(comparable).find(Boolean)}`) && !isQuoted(row, rules.permitted);
    for (const was of isQuoted(heading, rules.permitted) ? [] : rows.filter(isOwed).slice(0, 20))
      lost.push({ kind: "lost", message: `It drops the table's column “${heading}”. Keep it.`, was });
  }
  for (const { text } of newlyTicked(before, after).filter(
    (task) => !rules.permitted.some((quote) => isQuoted(task.text, [quote])),
  ))
    lost.push({ kind: "other", message: `It ticks a task that the author had not: “${text}”.` });
  return { lost, removed };
}

/** A section whose heading stays, and whose words are nowhere. */
export function emptiedSections(before: Artifact, after: Artifact, { permitted }: RevisionRules): Fault[] {
  const empty = sectionsOf(after).filter(
    ({ body, level }, index, all) => !body.trim() && (all[index + 1]?.level ?? 0) <= level,
  );
  if (empty.length === 0) return [];
  const [ids, words] = [new Set(empty.map(({ id }) => id)), new Set(wordsOf(Object.values(after.files).join("\n")))];
  return sectionsOf(before)
    .filter(({ id }) => ids.has(id))
    .flatMap(({ body }) => passagesOf(body))
    .filter(({ text }) => wordsOf(withoutPlaceholders(text)).length >= 4 && coverage(text, words) < 0.6)
    .filter(({ text }) => !permitted.some((quote) => isQuoted(quote, [text]) || isQuoted(text, [quote])))
    .map(({ text }) => ({ kind: "lost", message: "It empties a section. Keep what the author wrote.", was: text }));
}

/** A passage with what gives it meaning: a row's header, which may name the unit, or a task's tick. */
export function inContext({ kind, text, header, start }: Passage, block = ""): string {
  if (kind === "row") return header ? header + text : `${text}\n${"|---".repeat(cellsOfRow(text).length)}|`;
  return /\[x\] $/i.test(block.slice(Math.max(0, start - 4), start)) ? `- [x] ${text}` : text;
}

/** A header's facts are not each of its rows'. */
export function isIn(fact: Fact, { header, text }: Passage): boolean {
  return !header?.includes(fact.text) || text.includes(fact.text);
}

/** A quote permits the figures and links that it holds, and the row or code block that it is taken from. */
function covers(quote: string, fact: Fact, passage: Passage): boolean {
  const [words, whole] = [comparable(quote), comparable(passage.text)];
  if (!words || !(whole.includes(words) || words.includes(whole))) return false;
  return ["row", "code", "tick"].includes(fact.kind) || vouchedBy(quote).has(fact.key);
}
