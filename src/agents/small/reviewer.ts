// A small model cannot fill a whole ballot, and writes slowly. It gets one question a call, and picks its quote from
// the document's lines. Its feedback is the checklist's own `fix` for each "no".
import type { Subject } from "../../crew/crew.js";
import { withoutMarkers } from "../../document/markers.js";
import { plainText } from "../../document/plain-text.js";
import type { Section } from "../../document/sections.js";
import { basisOf, type Item, sectionsFor, stillHolds, targetOf, verifyAnswer } from "../../evaluation/checklist.js";
import type { Answer, Ballot } from "../../ledger/types.js";
import { pageMaterial, pagesOf } from "../material.js";
import type { Review } from "../review.js";
import { type Speaker, speak, speakLine, taskPrompt } from "../speaker.js";

const MOST_QUOTES = 120;
const SCORE: Record<string, number> = { Yes: 1, Partly: 0.5, No: 0 };

/** The last ballot begun on each subject. */
const turns = new WeakMap<Subject, Promise<unknown>>();

/** Reviewers take turns, so that each question finds the one before it in the model's cache. */
export function smallBallot(speaker: Speaker, review: Review): Promise<Ballot> {
  const ballot = (turns.get(review.subject) ?? Promise.resolve()).then(() => fill(speaker, review));
  turns.set(
    review.subject,
    ballot.catch(() => {}),
  );
  return ballot;
}

async function fill(speaker: Speaker, review: Review): Promise<Ballot> {
  const { subject, items, earlier } = review;
  const answers: Answer[] = [];
  for (const item of items) {
    const known = earlier.find((answer) => answer.item === item.id && stillHolds(item, answer, subject));
    answers.push(known ?? (await check(speaker, item, subject)));
  }
  const failed = items.filter((item) => answers.some(({ item: id, yes }) => id === item.id && yes === false));
  const choose = (task: string, view: object, choices: string[], section?: string | null): Promise<string> => {
    const wanted = subject.sections.filter((each) => each.id === section);
    return speak(speaker, {
      task,
      material: pageMaterial(subject, pagesOf(subject.sections, wanted)[0] ?? []),
      instruction: taskPrompt(`${task}-short`, { ...view }),
      reply: { kind: "choice", choices },
      outputTokens: 16,
    });
  };

  const rulings: Ballot["rulings"] = [];
  for (const { id, text, section, source, from, triedIn } of review.feedback) {
    if (triedIn.length === 0 || (source === "agent" && from !== speaker.name)) continue;
    const item = items.find((each) => each.fix === text);
    const score = item
      ? Number(!failed.includes(item))
      : SCORE[await choose("rule", { text }, Object.keys(SCORE), section)];
    rulings.push({ feedback: id, score: score ?? 0 });
  }

  // Small models call nearly anything ready, so only a reviewer whose whole checklist holds is asked.
  const unmet =
    failed[0]?.question ??
    review.feedback.find(({ id }) => rulings.some((each) => each.feedback === id && each.score < 1))?.text;
  const ready = unmet === undefined && (await choose("vote", {}, ["Yes", "No"])) === "Yes";
  return {
    reviewer: speaker.name,
    small: true,
    vote: ready ? "complete" : "continue",
    reason: ready
      ? "Nothing that I checked is missing."
      : unmet
        ? `Still open: ${unmet}`
        : "It is not ready for its readers.",
    answers,
    rulings,
    feedback: failed.flatMap((item) => {
      const section = targetOf(item.section, subject);
      // Its complaints of a fault are too often wrong to send the writer searching for a place.
      return item.fix && (section || !item.absence) ? [{ priority: "should" as const, section, text: item.fix }] : [];
    }),
    objections: review.objections > 0 && !ready ? [await objection(speaker, subject, failed[0])].filter(Boolean) : [],
  };
}

async function check(speaker: Speaker, item: Item, subject: Subject): Promise<Answer> {
  // A fault may stand anywhere, whichever section is to fix it.
  const about = item.absence ? undefined : sectionsFor(item, subject);
  const [plain, cited] = item.absence ? ["Yes", "No"] : ["No", "Yes"];
  for (const page of pagesOf(subject.sections, about)) {
    const quotes = quotesIn(page.filter((section) => about?.includes(section) ?? true));
    if (quotes.length === 0) continue;
    // A role such as "sceptical" makes a small model say no to everything.
    const reply = await speak<string>(
      { ...speaker, role: "" },
      {
        task: "check",
        material: pageMaterial(subject, page),
        instruction: taskPrompt("check-short", { ...item }),
        reply: { kind: "choice", choices: [plain, ...quotes.map((quote) => `${cited}. "${quote}"`)] },
        outputTokens: 48,
      },
    );
    if (reply !== plain) return verifyAnswer(item, !item.absence, reply.slice(cited.length + 3, -1), subject);
  }
  const [only, second] = about ?? [];
  return {
    item: item.id,
    yes: item.absence,
    quote: "",
    basis: only && !second ? basisOf(item, only, subject) : undefined,
  };
}

/** The start of each line that states something. */
function quotesIn(sections: readonly Section[]): string[] {
  const starts = sections
    .flatMap((section) => section.lines)
    .filter((line) => ["prose", "item", "row", "front"].includes(line.kind))
    .map((line) => plainText(withoutMarkers(line.text)).replace(/[|"]/g, " ").split(/\s+/).filter(Boolean))
    .map((words) => [...words.slice(0, 12).join(" ")].slice(0, 90).join(""))
    .filter((start) => start.length >= 12);
  const stride = Math.ceil(starts.length / MOST_QUOTES);
  return [...new Set(starts.filter((_, index) => index % stride === 0))];
}

async function objection(speaker: Speaker, subject: Subject, failed: Item | undefined): Promise<string> {
  const reply = await speakLine(speaker, {
    task: "object",
    material: pageMaterial(subject, pagesOf(subject.sections, failed && sectionsFor(failed, subject))[0] ?? []),
    instruction: taskPrompt("object-short", { doubt: failed?.question }),
    reply: { kind: "text", lines: 1, prefix: "Because" },
    outputTokens: 40,
  });
  return reply.replace(/^Because (.)/, (_, first: string) => first.toUpperCase());
}
