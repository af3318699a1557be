import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";
import { readText, type Warn } from "../../../document/decode.js";
import { htmlToMarkdown } from "../../../document/html-to-markdown.js";
import { isFolder, listFiles } from "../../../document/list-files.js";
import { countWords } from "../../../document/plain-text.js";
import { trimMarkup } from "../../../document/trim-markup.js";
import { messageOf, QuorateError } from "../../../errors.js";
import type { RankingPage } from "./ranking.js";

const MOST_PAGES = 20;
const FEWEST_WORDS = 30;

/** A page's article, without its menus and footers. A saved page is named by the address that it gives for itself. */
export function readPage(html: string, name: string): RankingPage {
  const canonical = /<link\b(?=[^<>]{0,500}\brel=["']?canonical)[^<>]{0,500}?\bhref=["']?(https?:[^\s"'<>]+)/i.exec(
    html,
  );
  const address = /^https?:/.test(name) ? name : canonical?.[1];
  const markup = trimMarkup(html, name);
  // Unlike a browser, this parser supplies no <body> where a page leaves it out.
  const { document } = parseHTML(/<body\b/i.test(markup) ? markup : `<html><body>${markup}</body></html>`);
  const article = new Readability(document).parse();
  const body = htmlToMarkdown(article?.content ?? "", name).replace(/!\[[^[\]]{0,500}\]\([^()]*\)/g, "");
  if (countWords(body) < FEWEST_WORDS) throw new Error("it holds no article, or shows one only through scripts");
  const text = article?.title ? `# ${article.title}\n\n${body}` : body;
  return { name: address ?? name, text };
}

/** The HTML, Markdown and text files of a folder. Each other file is named in a warning. */
export function readSavedPages(folder: string, warn: Warn): RankingPage[] {
  const advice = "Give a folder of pages saved as HTML or Markdown with --set ranking=FOLDER.";
  if (!isFolder(folder)) throw new QuorateError("invalid_input", `${folder} is no folder. ${advice}`);
  const pages: RankingPage[] = [];
  const unread: string[] = [];
  // A browser saves a page's pictures and scripts beside it, in NAME_files.
  for (const { name, path } of listFiles(folder, (each) => each.startsWith(".") || each.endsWith("_files"))) {
    try {
      if (!/\.(html?|md|markdown|txt)$/i.test(name)) throw new Error("it is neither HTML nor Markdown");
      if (pages.length === MOST_PAGES) throw new Error(`only ${MOST_PAGES} pages are compared`);
      const { text } = readText(path, undefined, warn);
      pages.push(/\.html?$/i.test(name) ? readPage(text, name) : { name, text });
    } catch (error) {
      unread.push(`The ranking page ${name} was not read: ${messageOf(error).replace(/\.$/, "")}.`);
    }
  }
  if (pages.length === 0)
    throw new QuorateError(
      "invalid_input",
      [`${folder} holds no page that can be read.`, ...unread.slice(0, 3), advice].join(" "),
    );
  for (const message of unread) warn(message);
  return pages;
}
