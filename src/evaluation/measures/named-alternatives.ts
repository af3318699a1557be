import type { Measurement, Subject } from "../../crew/crew.js";
import { wordsOf } from "../../document/plain-text.js";
import { evidenceGap } from "./evidence-gap.js";
import { isEnglish } from "./is-english.js";
import { distinct, partsOf } from "./parts.js";
import { isFact, type Statement } from "./statements.js";

const COMPARES =
  /\b(?:compet\w{2,7}|alternatives?|rivals?|incumbents?|unlike|compared (?:to|with)|workarounds?|(?:similar|existing|current|other) (?:\w+ )?(?:tools|products|solutions|services|programs|apps|options)|(?:today|currently),? (?:\w+ ){0,3}(?:uses?|rely|relies|pay)|(?:use|rely on) .{0,60}today)\b/i;
const NAME = /(?<=[\p{Ll},;:(] ?)(?<![\p{L}])\p{Lu}\p{Ll}[\p{L}\d]{1,30}(?: \p{Lu}[\p{L}\d]{1,30}){0,2}/gu;
const LEADING_NAME =
  /^\|? ?(\p{Lu}[\p{L}\d.]{1,30}(?: \p{Lu}[\p{L}\d.]{1,30}){0,2})(?: ?[:|(–—-]| (?:and \p{Lu}|charges|costs|offers|sells|lacks))/u;
const NOT_A_NAME =
  /^(?:competit|alternative|strength|weakness|pric|our|we\b|the\b|gap|note|source|pros|cons|market|direct|indirect|differentiat)/i;
const STATUS_QUO = /\b(?:spreadsheets?|paper|e-?mail|phone|whiteboards?|by hand|manual(?:ly)?|doing nothing)\b/gi;
const SCORES = [0, 60, 100];

/** Whether the named sections say what people use instead: two products or workarounds, by name. */
export function namedAlternatives(subject: Subject, options: Record<string, unknown>): Measurement {
  const parts = partsOf(subject, options);
  if (parts.length === 0 || !isEnglish(subject.sections)) return { value: null };
  const own = new Set(wordsOf(subject.sections.find(({ level }) => level === 1)?.title ?? ""));
  const names = distinct(parts)
    .filter(isFact)
    .flatMap(namesIn)
    .filter((name) => !NOT_A_NAME.test(name) && !wordsOf(name).every((word) => own.has(word)));
  const count = new Set(names.map((name) => name.toLowerCase())).size;
  const message =
    "No alternative is named. Say which products or workarounds people use today, and where they fall short.";
  return { value: SCORES[count] ?? 100, findings: count === 0 ? evidenceGap(parts[0], message) : [] };
}

function namesIn({ sentences, section, columns }: Statement): string[] {
  const listed = COMPARES.test(section.title) || COMPARES.test(columns?.[0] ?? "");
  return sentences.flatMap(({ text }) => {
    if (!listed && !COMPARES.test(text) && !/^\p{Lu}\S{1,30}(?: \p{Lu}\S{1,30})? (?:charges|sells)\b/u.test(text))
      return [];
    const leading = LEADING_NAME.exec(text)?.[1];
    const rest = text.replace(/^[^:]{0,40}: \p{Lu}(?=\p{Ll}{1,20} \p{Ll})/u, "");
    return [...(leading ? [leading] : []), ...(rest.match(NAME) ?? []), ...(text.match(STATUS_QUO) ?? [])];
  });
}
