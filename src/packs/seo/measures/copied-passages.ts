import type { Finding, Measure } from "../../../crew/crew.js";
import { wordsOf } from "../../../document/plain-text.js";
import { passagesOfPage } from "../sources/compare-pages.js";
import { rankingOf } from "../sources/ranking.js";
import { recordOf } from "../sources/research.js";
import { siteOf } from "../sources/site.js";
import { proseOf, wordingOf } from "./prose.js";
import { remembered } from "./remembered.js";

/** Two writers on one subject seldom share this many words in a row by chance. */
const RUN = 10;
const runsOfPage = remembered((page) => new Set(passagesOfPage(page).flatMap(({ text }) => runsOf(text))));

/** How many passages repeat a search result or a ranking page. A quotation, and the user's own site, do not count. */
export const copiedPassages: Measure = (subject) => {
  const ranking = rankingOf(subject);
  const results = recordOf(subject.records, "serp")?.results ?? ranking.results;
  const own = siteOf(String(subject.inputs.site ?? ""));
  const others = [...ranking.pages, ...results.map(({ url, snippet }) => ({ name: url, text: snippet }))]
    .filter(({ name }) => siteOf(name) !== own)
    .map(({ name, text }) => ({ name, runs: runsOfPage(text) }));
  if (others.length === 0) return { value: null };
  const findings = proseOf(subject.sections).flatMap((passage): Finding[] => {
    if (passage.lines[0]?.text.startsWith(">")) return [];
    for (const run of passage.text.split(/“[^“”]*”|"[^"]*"/).flatMap(runsOf)) {
      const from = others.find(({ runs }) => runs.has(run));
      if (from)
        return [{ ...wordingOf(passage), message: `“${run}…” is copied from ${from.name}. Use your own words.` }];
    }
    return [];
  });
  return { value: findings.length, findings };
};

function runsOf(text: string): string[] {
  const words = wordsOf(text);
  return words.slice(RUN - 1).map((_, at) => words.slice(at, at + RUN).join(" "));
}
