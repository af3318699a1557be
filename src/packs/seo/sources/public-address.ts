import { lookup } from "node:dns/promises";
import ipaddr from "ipaddr.js";

/** Whether an IP address is on the open internet: not loopback, private, link-local, reserved or a tunnel to one. */
export function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  const isAssigned = parsed.kind() === "ipv4" || parsed.match(ipaddr.parseCIDR("2000::/3"));
  return isAssigned && parsed.range() === "unicast";
}

/** The addresses to connect to for a URL. Throws if any is private, unless `allowHosts` has its host, or host and port. */
export async function addressesOf(
  url: URL,
  allowHosts: readonly string[],
): Promise<{ address: string; family: number }[]> {
  const addresses = await lookup(url.hostname.replace(/^\[|\]$/g, ""), { all: true });
  const isAllowed = allowHosts.includes(url.host) || allowHosts.includes(url.hostname);
  if (isAllowed || addresses.every(({ address }) => isPublicAddress(address))) return addresses;
  throw new Error(`${url.host} is a private address; to allow it, set QUORATE_FETCH_ALLOW_HOSTS=${url.host}`);
}
