import { findMarkers, withoutMarkers } from "../../document/markers.js";
import { plainText, wordsOf } from "../../document/plain-text.js";
import type { Block } from "./blocks.js";
import { carriesMeaning, isExample, isFiller, isGuidance } from "./boilerplate.js";
import { findPlaceholders, type Placeholder, SLOT_QUESTION } from "./find-placeholders.js";

export interface Sentence {
  text: string;
  words: string[];
  /** The form in which sentences are compared. */
  key: string;
}

/** What a block says. */
export interface Wording {
  /** Its Markdown on one line, without markers. */
  source: string;
  /** Its plain words, without markers. */
  text: string;
  /** What it says that is real and new: no placeholder, guidance, example, filler, question or repeat. */
  sentences: Sentence[];
  /** The text of its proposals. */
  proposed: string;
  asks: boolean;
  /** Positions are in the raw text of its lines. */
  placeholders: Placeholder[];
  /** It holds a template's slot that says what it wants, or the question that took its place. */
  slotted: boolean;
  /** It is guidance or an example. */
  boilerplate: boolean;
}

/** The definition of a reference-style link. */
export const REFERENCE = /^\[([^[\]^]{1,100})\]: ?(?:<|\.{0,2}\/|#|\w{2,10}:|\S{1,500}$)/;
const SENTENCE_END = /(?<=[.!?]["”)]?)(?<!\b(?:e\.g|i\.e|vs|etc|approx|[A-Z]|Mr|Ms|Dr)\.) (?=\P{Ll})|(?<=[。！？])/u;
/** With fewer words of its own, a sentence is only the frame of its slot. */
const WORDS_BESIDE_SLOT = 8;
const RECENT = 4000;
const recent = new Map<string, Wording>();

/** Versions of a document share most of their blocks, so recent results are kept. Do not change them. */
export function wordingOf(block: Block, references: ReadonlySet<string>): Wording {
  const raw = block.lines.map((line) => line.raw).join("");
  if (raw.length > 4000 || (references.size > 0 && raw.includes("["))) return analyse(block, raw, references);
  const key = `${block.kind} ${block.lines[0].proposed} ${raw}`;
  const wording = recent.get(key) ?? analyse(block, raw, references);
  recent.set(key, wording);
  if (recent.size > RECENT) recent.delete(recent.keys().next().value ?? "");
  return wording;
}

export function sentencesOf(text: string): Sentence[] {
  return (/[.!?]["”)]? |[。！？]/.test(text) ? text.split(SENTENCE_END) : [text]).flatMap((sentence) => {
    const words = wordsOf(sentence);
    return words.length > 0 ? { text: sentence, words, key: words.join(" ") } : [];
  });
}

function analyse(block: Block, raw: string, references: ReadonlySet<string>): Wording {
  const written = block.lines.map((line) => line.text).join(" ");
  const isCode = block.kind === "code";
  const markers = isCode || !written.includes("[") ? [] : findMarkers(written);
  const placeholders = isCode ? [] : findPlaceholders(raw, references);
  const isProposed = block.lines[0].proposed === true;
  const source = isProposed ? "" : withoutMarkers(written).trim();
  const text = plainText(source).replace(/\s{2,}/g, " ");
  const silent = block.kind === "header" || REFERENCE.test(source) || isLabel(source, text);
  const wasSlot = markers.some((each) => each.text.startsWith(SLOT_QUESTION));
  const sentences = silent ? [] : sentencesOf(text).filter((sentence) => isReal(sentence, placeholders, wasSlot));
  const proposals = markers.filter(({ kind }) => kind === "proposal").map((proposal) => proposal.text);
  return {
    source,
    text,
    sentences,
    proposed: (isProposed ? [plainText(withoutMarkers(written, true))] : proposals)
      .filter((proposal) => !isFiller(proposal))
      .join(" "),
    asks: markers.length > proposals.length,
    placeholders,
    boilerplate: !isCode && (isExample(text) || isGuidance(text, block.kind !== "prose")),
    slotted: wasSlot || placeholders.some(({ hint }) => hint),
  };
}

/** "**Owner:**" with nothing after it, or a row with only its first cell. */
function isLabel(source: string, text: string): boolean {
  if (text.length > 80) return false;
  return /[:：]$/.test(text) || /^\|[^|]*\|[\s|]*\|$/.test(text) || /^\*\*[^*.\d]+\*\*$/.test(source);
}

function isReal({ text, words }: Sentence, placeholders: Placeholder[], wasSlot: boolean): boolean {
  if (/[?？]$/.test(text) || isFiller(text) || !words.some(carriesMeaning)) return false;
  if (placeholders.length === 0 && !wasSlot) return true;
  if (placeholders.length > 20) return false;
  const slots = placeholders.map(({ raw }) => wordsOf(raw));
  const own = new Set(words);
  const inside = slots.filter((slot) => slot.some((word) => own.has(word))).flat();
  if (inside.length === 0 && !wasSlot) return true;
  return words.filter((word) => carriesMeaning(word) && !inside.includes(word)).length >= WORDS_BESIDE_SLOT;
}
