import { parse } from "csv-parse/sync";
import { XMLParser } from "fast-xml-parser";
import { messageOf, QuorateError } from "../../../errors.js";
import type { InputFile } from "./input-file.js";
import { overlap, termsOf } from "./phrases.js";

/** A page of the user's own site. */
export interface Page {
  /** As listed: a full URL or a path. */
  url: string;
  /** From the list, or else from the URL's last part. */
  title: string;
  terms: string[];
}

const ADDRESS = /^(https?:\/\/|\/)[^\s<>"]{0,2000}$/i;
const FIX = "Give a sitemap, or a list with one URL a line and an optional title.";
let last: { text: string; pages: Page[] } | undefined;

/** Reads a sitemap, a table with a column of URLs, Markdown links, or lines of `URL TITLE`. */
export function readPageList(file: InputFile): Page[] {
  if (last?.text === file.text) return last.pages;
  const text = file.text.trim();
  const found = new Map<string, Page>();
  for (const [url, given] of text.startsWith("<") ? sitemapEntries(text, file.name) : listEntries(text)) {
    if (!ADDRESS.test(url) || !URL.canParse(url, "https://site.invalid") || found.has(url)) continue;
    const title = (given || titleFrom(url)).replace(/[\s\p{Cc}[\]<>]+/gu, " ").trim();
    found.set(url, { url, title: title.slice(0, 200), terms: termsOf(`${title} ${titleFrom(url)}`) });
  }
  if (found.size === 0) throw new QuorateError("invalid_input", `${file.name} lists no pages. ${FIX}`);
  last = { text: file.text, pages: [...found.values()] };
  return last.pages;
}

/** The pages closest to a topic, best first. Words that most of the site's pages share count for little. */
export function closestPages(pages: Page[], topic: string, text: string, limit: number): Page[] {
  const wanted = new Set(termsOf(topic));
  const used = new Set(termsOf(text));
  const spread = new Map<string, number>();
  for (const { terms } of pages) for (const term of new Set(terms)) spread.set(term, (spread.get(term) ?? 0) + 1);
  const rarity = (term: string): number => (used.has(term) ? 1 / Math.sqrt(spread.get(term) ?? 1) : 0);
  return pages
    .map((page) => {
      const shared = page.terms.reduce((sum, term) => sum + rarity(term), 0) / (page.terms.length || 1);
      return { page, score: (1.5 * overlap(page.terms, wanted)) / (wanted.size || 1) + shared };
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ page }) => page);
}

function sitemapEntries(text: string, name: string): [url: string, title?: string][] {
  let root: Record<string, Record<string, { loc?: unknown }[] | undefined> | undefined>;
  try {
    const isArray = (tag: string): boolean => tag === "url" || tag === "sitemap";
    root = new XMLParser({ removeNSPrefix: true, processEntities: false, isArray }).parse(text);
  } catch (cause) {
    throw new QuorateError("invalid_input", `${name} is not a sitemap (${messageOf(cause)}). ${FIX}`, { cause });
  }
  const parts = root.sitemapindex?.sitemap;
  if (parts) {
    const examples = parts.slice(0, 3).map(({ loc }) => String(loc).slice(0, 200));
    throw new QuorateError("invalid_input", `${name} lists other sitemaps. Give one of them: ${examples.join(", ")}`);
  }
  return (root.urlset?.url ?? []).map(({ loc }) => [String(loc).trim().replaceAll("&amp;", "&")]);
}

function listEntries(text: string): [url: string, title?: string][] {
  const lines = text.split(/\r\n?|\n/).filter((line) => line.trim() && line.length < 10_000);
  const cellsOf = (line: string): string[] => {
    if (!/[\t,;"]/.test(line)) return [line];
    const delimiter = line.includes("\t") ? "\t" : (/[,;]/.exec(line)?.[0] ?? ",");
    const rows = parse(line, { delimiter, relax_quotes: true, skip_records_with_error: true });
    return (rows[0] ?? []).map((cell) => cell.trim());
  };
  const titleColumn = cellsOf(lines[0] ?? "").findIndex((cell) => /^(page )?title( 1)?$/i.test(cell));
  return lines.map((line) => {
    const link = /\[([^[\]]{1,300})\]\(([^()\s]{1,2000})\)/.exec(line);
    if (link?.[2]) return [link[2], link[1]];
    const plain = /^(?:[-*] )?([^\s,;"]+)(?: +(?:[-|–] )?(.*))?$/.exec(line.trim());
    if (plain?.[1] && ADDRESS.test(plain[1])) return [plain[1], plain[2]];
    const cells = cellsOf(line);
    const url = cells.find((cell) => ADDRESS.test(cell)) ?? "";
    return [url, titleColumn >= 0 ? cells[titleColumn] : cells.find((cell) => cell !== url && /\p{L}{2}/u.test(cell))];
  });
}

function titleFrom(url: string): string {
  const parts = new URL(url, "https://site.invalid").pathname.replace(/(\/index)?\.\w{2,5}$/, "").split("/");
  const name = parts.findLast((part) => /[a-z%]/i.test(part)) ?? "home";
  const words = new URLSearchParams(`name=${name}`).get("name")?.replace(/[-_]+/g, " ") ?? name;
  return words.charAt(0).toUpperCase() + words.slice(1);
}
