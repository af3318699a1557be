import type { Finding, Measure, Measurement, Subject } from "../../../crew/crew.js";
import { addressesIn } from "../sources/addresses.js";
import { linkPolicy } from "../sources/authorities.js";
import { inputFile } from "../sources/input-file.js";
import { linksOf, pagesOf } from "./links.js";
import { proseOf } from "./prose.js";

/** How many internal links lead to a page that the page list lacks. The home page is taken to exist. */
export const unknownLinks: Measure = (subject) => {
  const list = inputFile(subject, "pages");
  if (!list) return { value: null };
  const { classify } = linksOf(subject);
  const pathOf = (key = ""): string => key.replace(/\?.*/, "");
  const listed = new Set(["", ...pagesOf(subject).map(({ url }) => pathOf(classify(url)?.key))]);
  return faultyLinks(subject, (url) => {
    const link = classify(url);
    if (!link?.internal || listed.has(pathOf(link.key))) return undefined;
    return `${url} is not in ${list.name}. Link to a listed page, or take the link out.`;
  });
};

/** How many links lead to a competitor, or to a domain that the user never links to. */
export const barredLinks: Measure = (subject) => {
  const whyBarred = linkPolicy(subject);
  const { classify } = linksOf(subject);
  return faultyLinks(subject, (url) => {
    const why = classify(url)?.internal ? undefined : whyBarred(url);
    return why && `${url} ${why}. Cite an authority instead, or take the link out.`;
  });
};

function faultyLinks({ sections }: Subject, faultOf: (url: string) => string | undefined): Measurement {
  const findings = proseOf(sections).flatMap(({ line, lines, source }) =>
    [...new Set(addressesIn(source))].flatMap((url): Finding[] => {
      const message = faultOf(url);
      return message
        ? [{ line: lines.find(({ text }) => text.includes(url))?.number ?? line, message, remove: [url] }]
        : [];
    }),
  );
  return { value: findings.length, findings };
}
