import type { Warn } from "../document/decode.js";
import { htmlToMarkdown } from "../document/html-to-markdown.js";
import { readLines } from "../document/lines.js";
import { QuorateError } from "../errors.js";

const CODE = /(?<!`)(?<ticks>`{1,3})(?!`)[^\n]{1,1000}?(?<!`)\k<ticks>(?!`)|\\[<[]/;
const TABLE = /^[ \t]{0,20}<table\b(?:(?!<table\b)[\s\S])*?<\/table>/;
const FOLD = /<summary\b[^<>]{0,200}>(?<summary>[\s\S]{0,500}?)<\/summary>|<\/?details\b[^<>]{0,200}>/;
const PICTURE = /<img\s[^<>]*>/;
const FOOTNOTE = /^ {0,3}\[\^(?<defines>[^\s[\]]{1,50})\]:|\[\^(?<label>[^\s[\]]{1,50})\]/;
const END_TAG = /<\/(?<tag>[a-z][\w-]{0,30})>/;
const MARKUP = new RegExp([CODE, TABLE, FOLD, PICTURE, FOOTNOTE, END_TAG].map(({ source }) => source).join("|"), "gim");
const FORMATTING = /^(sup|sub|b|i|u|s|em|strong|del|kbd)$/i;

/**
 * Says in plain Markdown what the exports would print as markup: HTML tables, pictures and folds, and footnotes. No
 * HTML is passed on as HTML. Other tags stay as text, and a warning names them.
 */
export function plainMarkdown(markdown: string, warn: Warn): string {
  const stretches: { isLiteral: boolean; text: string }[] = [];
  for (const { kind, raw } of readLines(markdown)) {
    const isLiteral = /^(front|fence|code|comment)$/.test(kind);
    const last = stretches.at(-1);
    if (last?.isLiteral === isLiteral) last.text += raw;
    else stretches.push({ isLiteral, text: raw });
  }
  const defined = [...markdown.matchAll(/^ {0,3}\[\^([^\s[\]]{1,50})\]:/gm)];
  const numbers = new Map(defined.map(([, label], at) => [label, at + 1]));
  const tags = new Set<string>();
  const rewrite = (found: RegExpExecArray): string => {
    const [source] = found;
    const { summary, defines, label, tag } = found.groups ?? {};
    if (tag && !FORMATTING.test(tag)) tags.add(`<${tag.toLowerCase()}>`);
    if (defines) return `\n<sup>[${numbers.get(defines)}]</sup>`;
    if (label) return numbers.has(label) ? `<sup>[${numbers.get(label)}]</sup>` : source;
    if (/^<img/i.test(source)) return picture(source);
    if (/^<\/?details/i.test(source)) return "\n";
    if (summary !== undefined)
      return `\n${fromHtml(/<(h\d|b|strong)\b/i.test(summary) ? summary : `<b>${summary}</b>`, warn)}\n`;
    return /^\s*<table/i.test(source) ? `\n${fromHtml(source, warn)}\n` : source;
  };
  const plain = stretches.map(({ isLiteral, text }) => {
    let [done, from] = ["", 0];
    for (const found of isLiteral ? [] : text.matchAll(MARKUP)) {
      done += text.slice(from, found.index) + rewrite(found);
      from = found.index + found[0].length;
    }
    return done + text.slice(from);
  });
  if (tags.size > 0) warn(`The document's HTML is shown as text: ${[...tags].slice(0, 10).join(", ")}.`);
  return plain.join("");
}

function fromHtml(html: string, warn: Warn): string {
  try {
    return htmlToMarkdown(html, "The document's HTML", warn);
  } catch (error) {
    if (!(error instanceof QuorateError)) throw error;
    warn(error.message);
    return html;
  }
}

function picture(tag: string): string {
  const attribute = (name: string): string =>
    new RegExp(`\\s${name}=(?:"([^"]*)"|'([^']*)'|([^\\s>]*))`, "i").exec(tag)?.slice(1).join("") ?? "";
  return `![${attribute("alt").replace(/[[\]\\]/g, "\\$&")}](<${attribute("src")}>)`;
}
