import { readLines } from "../document/lines.js";
import { visibleText } from "./blocks.js";
import { cleanMarkdown } from "./clean-markdown.js";
import { createParser } from "./parser.js";

const STYLE = `body{font:17px/1.55 system-ui,sans-serif;color:#1c2330;max-width:48rem;margin:3rem auto;padding:0 1.25rem}
h1,h2,h3{line-height:1.25;color:#1f3864}h2{margin-top:2.2rem}img{max-width:100%}
table{border-collapse:collapse;display:block;overflow-x:auto;font-size:.92em}th{background:#e7ecf4}
th,td{border:1px solid #c8cdd6;padding:.4rem .6rem;text-align:left;vertical-align:top}
pre{background:#f3f4f6;padding:.8rem;overflow-x:auto}blockquote{margin-left:0;padding-left:1rem;border-left:3px solid #c8cdd6}
mark,.proposed{background:#fff3bf}.proposed{padding:.1rem 1rem;margin:1rem 0}
mark::after{content:" proposed";font-size:.7em;color:#6b5900;vertical-align:super}`;

const FORMATTING = /^<\/?(br|sup|sub|b|i|u|s|em|strong|del|kbd) ?\/?>$/i;
const parser = createParser();
const { escapeHtml } = parser.utils;
parser.renderer.rules.html_inline = (tokens, index) => {
  const html = tokens[index]?.content ?? "";
  return FORMATTING.test(html) ? html : html.startsWith("<!--") ? "" : escapeHtml(html);
};

/** One page that needs no other file. The document's own HTML is shown as text, but for simple formatting. */
export function htmlPage(markdown: string, questions: readonly string[], name: string): string {
  const text = cleanMarkdown(visibleText(markdown).replace(/[\ufdd0-\ufdd3]/g, ""), questions, {
    words: (words) => `\ufdd0${words}\ufdd1`,
    block: (label, block) => `\ufdd2\n\n*Proposed: ${label}*\n\n${block}\n\n\ufdd3\n`,
  });
  const body = parser
    .render(text)
    .replace(/<[^<>]*>/g, (tag) => tag.replace(/[\ufdd0-\ufdd3]/g, ""))
    .replace(/(?:<p>)?\ufdd2(?:<\/p>)?/g, '<div class="proposed">')
    .replace(/(?:<p>)?\ufdd3(?:<\/p>)?/g, "</div>")
    .replaceAll("\ufdd0", '<mark title="Proposed, and not yet accepted">')
    .replaceAll("\ufdd1", "</mark>")
    .replace(/(?<=<li>(?:\n<p>)?)\[([ xX])\] /g, (_, tick) => (tick === " " ? "☐ " : "☒ "));
  const title = readLines(markdown).find((line) => line.heading)?.heading?.title ?? name;
  return `<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<style>${STYLE}</style>
</head>
<body>
${body}</body>
</html>
`;
}
