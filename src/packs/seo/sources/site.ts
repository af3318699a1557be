import { getDomain } from "tldts";

/** The site that a URL belongs to: `docs.shop.co.uk` is `shop.co.uk`, while two blogs on one host are two sites. */
export function siteOf(url: string): string {
  return getDomain(url, { allowPrivateDomains: true }) ?? (URL.canParse(url) ? new URL(url).hostname : url);
}
