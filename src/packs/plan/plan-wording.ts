import type { Finding, Measure } from "../../crew/crew.js";
import { comparable, wordsOf } from "../../document/plain-text.js";
import { readPlan } from "./read-plan.js";
import { isOpen, type Note, nameOf, shareOf, type Task } from "./task.js";

const VAGUE =
  /(?:^|[.:;,] |\b(?:and|to|then|will|should|must) )(handle|manage|process|deal with|take care of|improve|optimi[sz]e)\b|\b(etc|as needed|as appropriate|and so on|various|stuff|somehow)\b/i;
const PLACEHOLDER =
  /\b(?:TBD|TXXX)\b|\bTODO(?::|$)|(?<![\p{L}\]])\[(?!proposed:|open question:)(?=[^\]]{0,60}\p{Ll}{2})\p{L}[^[\]]{2,60}\](?![([])/u;
const FIELD = /^(?:complexity|size|estimate|effort|depends on|dependencies|requirements?):/i;
const FEWEST_WORDS = 3;

/** The share of tasks that say something concrete. A vague word halves a task's credit; a blank or a copy has none. */
export const planWording: Measure = ({ sections }) => {
  const findings: Finding[] = [];
  const seen = new Map<string, Task>();
  const plan = readPlan(sections);
  const credits = plan.tasks.filter(isOpen).map((task) => {
    const report = ({ line }: Pick<Note, "line">, fault: string, quote?: string): void => {
      findings.push({ line: line.number, message: `${nameOf(task)} ${fault}`, quote });
    };
    const prose = [{ text: task.title, line: task.line }, ...task.notes.slice(1)].filter(
      ({ text }) => !FIELD.test(text),
    );
    const said = comparable(prose.map((note) => note.text).join(" "));
    const twin = seen.get(said);
    seen.set(said, twin ?? task);
    const blank = firstMatch(task.notes, PLACEHOLDER, (note) =>
      note.line.text.replace(/`[^`]{0,500}`|"[^"]{0,200}"/g, ""),
    );
    if (blank) report(blank, `still holds the placeholder "${blank.words}". Say what is meant.`, blank.line.text);
    else if (wordsOf(said).length < FEWEST_WORDS)
      report(task, "says too little. Name what is built or changed, and where.");
    else if (twin) report(task, `repeats the task on line ${twin.line.number}. Say what differs, or merge them.`);
    else {
      const vague = firstMatch(prose, VAGUE, (note) => note.text);
      if (!vague) return 1;
      report(vague, `says "${vague.words}". Say exactly what happens, with an example.`, vague.line.text);
      return 0.5;
    }
    return 0;
  });
  return { value: shareOf(credits, plan), findings };
};

function firstMatch(
  notes: Note[],
  pattern: RegExp,
  textOf: (note: Note) => string,
): (Note & { words: string }) | undefined {
  for (const note of notes) {
    const match = pattern.exec(textOf(note));
    if (match) return { ...note, words: match[1] ?? match[2] ?? match[0] };
  }
  return undefined;
}
