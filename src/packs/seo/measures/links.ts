import type { Finding, Measure, Subject } from "../../../crew/crew.js";
import { addressesIn } from "../sources/addresses.js";
import { linkPolicy } from "../sources/authorities.js";
import { inputFile } from "../sources/input-file.js";
import { closestPages, type Page, readPageList } from "../sources/page-list.js";
import { overlap, termsOf } from "../sources/phrases.js";
import { recordOf } from "../sources/research.js";
import { siteOf } from "../sources/site.js";
import { bound } from "./bound.js";
import { proseOf } from "./prose.js";
import { remembered } from "./remembered.js";

const OWN = "https://own.invalid/";
const siteOfOrigin = remembered(siteOf);

/** Distinct pages of the user's own site that the article links to: relative links, `site`, and the page list's site. */
export const internalLinks: Measure = (subject, options) => {
  const value = linksOf(subject).internal.size;
  const missing = bound(options, "min", 2) - value;
  if (missing <= 0) return { value };
  const findings = unlinkedPages(subject, missing).map(({ title, url }) =>
    findingNear(subject, title, `Link to the page [${title}](${url}) where it helps the reader.`),
  );
  return { value, findings: findings.length > 0 ? findings : [hint("Give pages to link to with --set pages=FILE.")] };
};

/** Distinct pages of other sites that the article links to. */
export const externalLinks: Measure = (subject, options) => {
  const { external, classify } = linksOf(subject);
  const missing = bound(options, "min", 1) - external.size;
  if (missing <= 0) return { value: external.size };
  const whyBarred = linkPolicy(subject);
  const offered = subject.sources
    .filter(({ kind }) => kind !== "file" && kind !== "input")
    .flatMap(({ text }) => addressesIn(text))
    .filter((url) => {
      const link = classify(url);
      return link?.internal === false && !external.has(link.key) && !whyBarred(url);
    });
  const findings = [...new Set(offered)]
    .slice(0, missing)
    .map((url) => findingNear(subject, url, `Cite ${url} as a link, beside a claim that this source supports.`));
  const none = hint("Give sources to cite with --context FILE.");
  return { value: external.size, findings: findings.length > 0 ? findings : [none] };
};

/** The listed pages that fit the article best and are not yet linked. The article's own page is left out. */
export function unlinkedPages(subject: Subject, limit: number): Page[] {
  const { internal, classify } = linksOf(subject);
  const passages = proseOf(subject.sections);
  const title = termsOf(passages.find(({ section }) => section.level === 1)?.text ?? "").join(" ");
  const keyword = String(recordOf(subject.records, "brief")?.keyword ?? subject.inputs.keyword ?? "");
  const text = passages.map((passage) => passage.text).join(" ");
  return closestPages(pagesOf(subject), keyword, text, limit + internal.size + 1)
    .filter((page) => !internal.has(classify(page.url)?.key ?? "") && termsOf(page.title).join(" ") !== title)
    .slice(0, limit);
}

export function pagesOf(subject: Subject): Page[] {
  const file = inputFile(subject, "pages");
  if (file) return readPageList(file);
  return (recordOf(subject.records, "brief")?.links ?? [])
    .filter(({ kind }) => kind === "internal")
    .map(({ url, title }) => ({ url, title, terms: termsOf(title) }));
}

export function linksOf(subject: Subject): {
  internal: Set<string>;
  external: Set<string>;
  classify(address: string): { internal: boolean; key: string } | undefined;
} {
  const homes = [String(subject.inputs.site ?? ""), pagesOf(subject).find(({ url }) => /^http/i.test(url))?.url ?? ""];
  const own = new Set([OWN, ...homes].filter(Boolean).map(siteOf));
  const classify = (address: string): { internal: boolean; key: string } | undefined => {
    if (/^[#{]/.test(address) || !URL.canParse(address, OWN)) return undefined;
    const url = new URL(address, OWN);
    if (!url.protocol.startsWith("http") || /\.(png|jpe?g|gif|svg|webp)$/i.test(url.pathname)) return undefined;
    const internal = own.has(siteOfOrigin(url.origin));
    return { internal, key: `${internal ? "" : url.host}${url.pathname.replace(/\/$/, "")}${url.search}` };
  };
  const [internal, external] = [new Set<string>(), new Set<string>()];
  for (const address of new Set(proseOf(subject.sections).flatMap(({ source }) => addressesIn(source)))) {
    const link = classify(address);
    if (link) (link.internal ? internal : external).add(link.key);
  }
  return { internal, external, classify };
}

function findingNear(subject: Subject, topic: string, message: string): Finding {
  const wanted = new Set(termsOf(topic));
  const [nearest] = proseOf(subject.sections)
    .filter(({ kind }) => kind !== "heading")
    .map(({ line, text }) => ({ line, shared: overlap(termsOf(text), wanted) }))
    .sort((a, b) => b.shared - a.shared);
  return { line: nearest?.line ?? 1, message };
}

/** For the person: a writer may not make up a link. */
function hint(fix: string): Finding {
  return { line: 1, priority: "could", message: `The article is short of links, and no more are known. ${fix}` };
}
