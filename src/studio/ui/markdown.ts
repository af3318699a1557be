import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { isFileSection } from "../../document/target.js";

const TAG = /(<[^<>]*>)/;
const MARKER = /\[(?:proposed(?: below)?|open question|needs clarification):[^[\]]{1,1000}\]/gi;

/** Tags at the odd places and text at the even ones. In what this file makes, `<` and `>` occur only around tags. */
export function splitTags(html: string): string[] {
  return html.split(TAG);
}

/**
 * Markdown as HTML that is safe to insert: micromark escapes raw HTML and drops dangerous protocols. Images become
 * their descriptions, so nothing is fetched, and headings go below the page's own.
 */
export function markdownHtml(text: string, definitions = ""): string {
  // Definitions go first, where an unclosed code fence cannot take them in.
  const html = micromark(`${definitions}\n\n${text}`, { extensions: [gfm()], htmlExtensions: [gfmHtml()] });
  return splitTags(html)
    .map((part, index) => (index % 2 ? tamed(part) : part.replace(MARKER, "<mark>$&</mark>")))
    .join("");
}

export function sourceHtml(text: string): string {
  return `<pre class="source">${text.trimEnd().replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")}</pre>`;
}

/** Front matter and a folder's other files are not prose. */
export function isSource(sectionId: string): boolean {
  return sectionId === "front-matter" || isFileSection(sectionId);
}

function tamed(tag: string): string {
  if (tag.startsWith("<img "))
    return `<span class="image">Image: ${/ alt="([^"]+)"/.exec(tag)?.[1] ?? "not shown"}</span>`;
  if (/^<a href="(https?|mailto):/.test(tag)) return tag.replace(">", ' target="_blank" rel="noreferrer">');
  if (tag.startsWith("<a ")) return "<a>";
  const [, slash, level] = /^<(\/?)h([1-6])\b/.exec(tag) ?? [];
  if (level) return `<${slash}h${Math.min(Number(level) + 1, 6)}>`;
  return tag.replace("<table>", '<div class="scroll"><table>').replace("</table>", "</table></div>");
}
