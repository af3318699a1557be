import type { Measurement, Subject } from "../../crew/crew.js";
import { hasFigure } from "./has-figure.js";
import { isEnglish } from "./is-english.js";
import { distinct, findingAt, isMarked, partsOf, scoreBySection } from "./parts.js";
import { isFact, type Statement } from "./statements.js";

const VAGUE =
  /(?<![\w-])(?:(?<!fails? )fast|quickly|easy|easily|user[- ]friendly|intuitive(?:ly)?|seamless(?:ly)?|robust|scalable|flexible|efficient(?:ly)?|performant|modern|smooth(?:ly)?|graceful(?:ly)?|appropriate(?:ly)?|adequate(?:ly)?|sufficient|reasonabl[ey]|properly|significant(?:ly)?|high[- ](?:quality|performance)|world[- ]class|best[- ]in[- ]class|state[- ]of[- ]the[- ]art|as (?:needed|necessary)|(?:if|where|when) possible|as soon as possible|and so on|works? well)(?![\w-])/i;
const MAX_FINDINGS = 5;

/** A word that readers will understand differently, in a sentence with no figure to pin it down. */
export function vagueTermIn({ sentences }: Statement): string | undefined {
  for (const { text } of sentences) {
    const term = VAGUE.exec(text.replace(/["“][^"“”]{0,200}["”]/g, ""))?.[0];
    if (term && !hasFigure(text)) return term;
  }
  return undefined;
}

/** Falls with each vague line in the named sections. A word list is often wrong, so its findings are only hints. */
export function specificWording(subject: Subject, options: Record<string, unknown>): Measurement {
  const parts = partsOf(subject, options);
  if (parts.length === 0 || !isEnglish(subject.sections)) return { value: null };
  const vague = distinct(parts).filter((each) => isFact(each) && vagueTermIn(each) && !hasFigure(each.proposed));
  const findings = vague
    .filter((statement) => !isMarked(statement))
    .slice(0, MAX_FINDINGS)
    .map((each) =>
      findingAt(each, `"${vagueTermIn(each)}" is vague. Give a figure or an example.`, { priority: "could" }),
    );
  return { value: scoreBySection(subject, vague), findings };
}
