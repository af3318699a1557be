const IMAGE = /!\[[^[\]]{0,500}\]\([^()]{0,2000}\)|<(?:img|iframe|source|video)\b[^<>]{0,2000}>/gi;
const LINK =
  /(?:\]\(<?|^\[[^[\]^\n]{1,200}\]: <?|\bhref=["']?|(?=\bhttps?:\/\/))((?:[^\s()<>"'[\]]|\([^\s()]{0,200}\)){1,2000})/gm;

/** Where a text links to, without its pictures. */
export function addressesIn(text: string): string[] {
  if (!/\][(:]|http|href/.test(text)) return [];
  return [...text.replace(IMAGE, "").matchAll(LINK)].map(([, address = ""]) => address.replace(/[.,;:!?*]{1,5}$/, ""));
}
