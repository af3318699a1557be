import { getDomain } from "tldts";

/** The site that a URL belongs to: `docs.shop.co.uk` is `shop.co.uk`, while two blogs on one host are two sites. */
export function siteOf(url: string): string {
  return getDomain(url, { allowPrivateDomains: true }) ?? (URL.canParse(url) ? new URL(url).hostname : url);
}

/** The hosts in a setting that lists them, with or without a scheme or a path. */
export function listedIn(input: string | number = ""): string[] {
  return String(input)
    .toLowerCase()
    .split(/[\s,;]+/)
    .map((each) => each.replace(/^\w+:\/\/|^\*\.|\/.*$/g, ""))
    .filter(Boolean);
}
