import { replaceMarkers } from "../document/markers.js";

/** How a format shows what is proposed: a few words, or the block under a label. */
export interface Highlights {
  words(text: string): string;
  block(label: string, block: string): string;
}

const IN_MARKDOWN: Highlights = {
  words: (text) => `<mark>${text}</mark> *(proposed)*`,
  block: (label, block) => `<mark>Proposed: ${label}</mark>\n\n${block}`,
};

/** Markdown without markers: proposals stay, highlighted, and questions move to a closing list, after which come `more`. */
export function cleanMarkdown(markdown: string, more: readonly string[], highlights = IN_MARKDOWN): string {
  const questions: string[] = [];
  const body = replaceMarkers(markdown, ({ kind, text, block }) => {
    if (block !== undefined) return highlights.block(text, block);
    if (kind === "proposal") return highlights.words(text);
    if (!questions.includes(text)) questions.push(text);
    return `*(see question ${questions.indexOf(text) + 1})*`;
  });
  const list = [...new Set([...questions, ...more])].map((text, index) => `${index + 1}. ${text}\n`);
  return list.length === 0 ? body : `${body.trimEnd()}\n\n## Questions still open\n\n${list.join("")}`;
}
