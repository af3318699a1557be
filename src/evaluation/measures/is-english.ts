import type { Section } from "../../document/sections.js";
import { allStatements, isFact } from "./statements.js";

const ENGLISH = new Set("the and of to with for is are that by be must from it can when their this each".split(" "));
/** Common words of other languages in Latin script. Any word with another letter counts too. */
const FOREIGN = new Set(
  "de la le les el los las que para por com con una um uma des du et est und der die das mit nicht il di che het een van och att yang dan ve bir".split(
    " ",
  ),
);
const known = new WeakMap<readonly Section[], boolean>();

/** Judged by the stated facts, so that a question added in English does not change the answer. */
export function isEnglish(sections: readonly Section[]): boolean {
  let answer = known.get(sections);
  if (answer === undefined) {
    let lead = 0;
    for (const { words } of allStatements(sections)
      .filter(isFact)
      .flatMap(({ sentences }) => sentences)) {
      for (const word of words) {
        if (ENGLISH.has(word)) lead += 2;
        else if (FOREIGN.has(word) || /[^a-z\d]/.test(word)) lead--;
      }
    }
    answer = lead >= -2;
    known.set(sections, answer);
  }
  return answer;
}
