// Asked to revise a section, a small model copies it back or loses half of it. So it writes single lines, and code
// puts them in place. Where the crew refuses invention, its additions to an author's text are marked as proposals.

import { marker, withoutMarkers } from "../../document/markers.js";
import { plainText, wordsOf } from "../../document/plain-text.js";
import { formatTarget, isCodeFile, isFrontMatter } from "../../document/target.js";
import { factsOf, vouchedBy } from "../../editing/facts.js";
import { inventedIn } from "../../editing/guards.js";
import type { ReplyFormat } from "../../models/types.js";
import type { Assignment, Draft, WritingContext } from "../assignment.js";
import { pageMaterial, pagesOf } from "../material.js";
import { type Speaker, speakLine, taskPrompt } from "../speaker.js";

type Ask = (task: string, view: object, reply: ReplyFormat<string>, outputTokens: number) => Promise<string>;

/** Up to this many characters, a small model can rewrite a text whole. */
const SHORT_TEXT = 700;
const UNFINISHED = /[?:？：]$|\[|\b(?:TBD|TBC|TODO)\b/;

export async function smallDraft(speaker: Speaker, assignment: Assignment, context: WritingContext): Promise<Draft> {
  const { subject } = context;
  const { target, title, feedback } = assignment;
  const own = subject.sections.filter((section) => section.id === formatTarget(target));
  const ask: Ask = (task, view, reply, outputTokens) =>
    speakLine(speaker, {
      task,
      material: pageMaterial(subject, pagesOf(subject.sections, own)[0] ?? []),
      instruction: taskPrompt(`${task}-short`, { title, ...view }),
      reply,
      outputTokens,
    });
  const [text, description] = await compose(ask, assignment, context);
  const rationale = feedback[0]?.text ?? assignment.notes ?? "The outline calls for it.";
  return { text, description, rationale, addresses: feedback.map((item) => item.id), declined: [] };
}

async function compose(ask: Ask, assignment: Assignment, context: WritingContext): Promise<[string, string]> {
  const { current, feedback, requirement, isEmpty, notes, words = 70, target } = assignment;
  const { subject, strict } = context;
  const asks = feedback
    .slice(0, 2)
    .map((item) => item.text)
    .join(" ");
  const propose = strict && subject.original !== undefined;

  if (requirement && isEmpty && !feedback.some((item) => item.source === "user")) {
    const sourced = subject.sources.some(({ kind }) => ["context", "search", "tool"].includes(kind));
    const questions = requirement.questions.map((question) => `- ${marker("question", question)}`);
    if (requirement.evidence && !sourced) return [appended(current, questions), "Asked for the facts that it needs."];
    const lines = await bullets(ask, requirement.questions.join(" "), 2, context, strict);
    return [appended(current, [...lines, ...questions.slice(0, lines.length ? 1 : 2)]), "Started the section."];
  }
  if (current === "" && !(propose && requirement)) {
    const view = { words, asks: [notes, asks].filter(Boolean).join(" ") };
    const reply = await ask("draft", view, { kind: "text", lines: Math.ceil(words / 15) + 2 }, Math.ceil(words * 1.6));
    const text = unwrapped(reply);
    return [strict ? withoutInventions(text, context) : text, "Wrote the section."];
  }

  const located = feedback.filter((item) => item.quote && current.includes(item.quote)).slice(0, 3);
  if (located.length > 0 && !isFrontMatter(target)) {
    let text = current;
    for (const { quote = "", text: fault, wording, remove } of located) {
      if (!text.includes(quote)) continue;
      const fix = propose && !wording ? extend : reword;
      const better = remove?.includes(quote) ? "" : await fix(ask, quote, fault, context, remove);
      text = text.replace(quote, () => better);
    }
    return [text, "Fixed the lines at fault."];
  }
  const asked = feedback.some((item) => item.source === "user" || item.priority === "must");
  const code = isCodeFile(target);
  if (isFrontMatter(target) || ((asked || code) && current !== "" && current.length <= SHORT_TEXT)) {
    const view = { current, asks: `${asks} ${context.instructions}`.trim() };
    const prefix = isFrontMatter(target) ? "---\n" : undefined;
    const text = await ask("rewrite", view, { kind: "text", prefix }, 200 + Math.ceil(current.length / 2));
    return [unwrapped(text) || current, "Rewrote the section."];
  }
  // A line of prose would break a script.
  if (code) return [current, "Left as it was."];
  const lines = await bullets(ask, asks, Math.min(2, feedback.length), context, propose);
  return [appended(current, lines), "Added to the section."];
}

/** Whatever stood there stays: a few words may be a template's, but may be the author's. */
function appended(current: string, items: string[]): string {
  const gap = /(^|\n)[-*+] [^\n]*$/.test(current.slice(-2000)) ? "\n" : "\n\n";
  return [current, items.join("\n")].filter(Boolean).join(gap);
}

async function bullets(
  ask: Ask,
  asks: string,
  lines: number,
  context: WritingContext,
  propose: boolean,
): Promise<string[]> {
  const reply = await ask("add", { asks, lines }, { kind: "text", lines, prefix: "-" }, 36 * lines);
  return worthAdding(reply, asks, context).map((line) => `- ${propose ? marker("proposal", line) : line}`);
}

/** Drops the lines that repeat the document or the request, hold a blank to fill in, or bring a figure of their own. */
function worthAdding(reply: string, asks: string, { subject, isKnown }: WritingContext): string[] {
  const said = [...subject.text.split(/[\r\n]+|(?<=[.!?]) /), asks].map((line) => new Set(wordsOf(line)));
  const isNew = (line: string): boolean => {
    const words = wordsOf(line);
    const repeats = said.some((old) => words.filter((word) => old.has(word)).length >= 0.8 * words.length);
    said.push(new Set(words));
    return words.length >= 4 && !repeats;
  };
  return reply
    .split("\n")
    .map((line) => plainText(withoutMarkers(line.trim(), true)).replace(/^"(.*)"$/, "$1"))
    .filter((line) => !UNFINISHED.test(line) && inventedIn(line, isKnown).length === 0 && isNew(line));
}

/** The author's line stays, with a proposal after it. */
async function extend(ask: Ask, line: string, asks: string, context: WritingContext): Promise<string> {
  const view = { line: plainText(line), asks: asks.replace(plainText(line), "It") };
  const reply = await ask("extend", view, { kind: "text", lines: 1, prefix: "Add:" }, 40);
  const [added] = worthAdding(reply.slice("Add:".length), asks, context);
  return added ? line.replace(/( ?\|)?$/, (end) => ` ${marker("proposal", added)}${end}`) : line;
}

/** The better line, or the old one if the new loses a fact or makes one up. */
async function reword(
  ask: Ask,
  line: string,
  asks: string,
  { isKnown }: WritingContext,
  mayGo: string[] = [],
): Promise<string> {
  const lead = /^(?:[-*+]|\d{1,3}[.)]) +(?:\[[ xX]\] )?/.exec(line)?.[0] ?? "";
  const view = { line: line.slice(lead.length), asks };
  const reply = await ask(
    "reword",
    view,
    { kind: "text", lines: 1, prefix: "Better line:" },
    40 + Math.ceil(line.length / 3),
  );
  const better = reply.replace(/^Better line: *(?:[-*] )?"?|"$/g, "").trim();
  const kept = vouchedBy([better, ...mayGo].join("\n"));
  const loses = wordsOf(better).length < wordsOf(line).length / 2 || factsOf(line).some((fact) => !kept.has(fact.key));
  return loses || inventedIn(better, isKnown).length > 0 ? line : lead + better;
}

/** Small models announce their text and put it in quotes, which would get the whole edit refused. */
function unwrapped(reply: string): string {
  const text = reply.replace(/<\/?data>|^Here(?:'s| is) [^\n]{0,80}:$/gm, "").trim();
  return /^"[^"]*"?$/.test(text) ? text.replaceAll('"', "") : text;
}

function withoutInventions(text: string, { isKnown }: WritingContext): string {
  const sound = (sentence: string): boolean => inventedIn(sentence, isKnown).length === 0;
  const lines = text.split("\n").map((line) => line.split(/(?<=[^\d][.!?]) /).filter(sound));
  return lines.map((sentences) => sentences.join(" ")).join("\n");
}
