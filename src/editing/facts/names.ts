import type { Reader } from "./fact.js";

const ADDRESS = /[^\s<>()[\]"'`|\u3000-\u9fff\uff00-\uffef]/.source;
const LINK = new RegExp(
  `(?:https?://|\\bwww\\.|(?<![\\w.@/-])[a-z][\\w-]{1,60}\\.(?:com|org|net|io|gov|edu|example)/)${ADDRESS}{1,2000}` +
    "|(?<=\\]\\((?:mailto:)?)(?!mailto:)[^\\s()#][^\\s()]{0,2000}|(?<![\\w.+-])[\\w.+-]{1,64}@[\\w-]{1,63}(?:\\.[\\w-]{1,63}){1,5}",
  "g",
);
/** A number after one of these is part of a name. */
const NAMED =
  "HTTPS?|ISO|IEC|RFC|WCAG|SOC|TLS|AES|SHA|UTF|IEEE|NIST|OAuth|SAML|Microsoft|Office|Windows|iOS|Android|Node|Python|Java|PostgreSQL";
const ID = new RegExp(
  `(?<![\\w.#/-])(?:(${NAMED})[ /-]?|([A-Z]{1,10}(?:-[A-Z]{1,10}){0,2})-|(?!(?:USD|EUR|GBP|CHF|RMB)\\d)([A-Za-z]{1,10})|(#)(?=\\d+\\b))(\\d{1,6}(?:\\.\\d{1,4}){0,3}(?:(?<=-[\\d.]+)[a-z])?)(?!\\w)`,
  "g",
);

export const readLinks: Reader = (line, add) =>
  line.replace(LINK, (found) => {
    const text = found.replace(/[.,;:!?*_]{1,5}$/, "");
    const address = text.replace(/^(?:https?:\/\/)?(?:www\.)?|\/$/g, "");
    const path = /^[^/]+\.[^/]+(\/.+)/.exec(address)?.[1];
    add({
      kind: "link",
      key: `link:${address}`,
      text,
      holds: [path ?? [], address.split("/", 1)].flat().map((part) => `link:${part}`),
    });
    return " ";
  });

/** Ids such as FR-12, p99, Q3 and v2.1, hosts, inline code, and powers of ten. What the code holds is read too. */
export const readNames: Reader = (line, add) => {
  for (const [, text = ""] of line.matchAll(/`([^`]{1,200})`/g)) {
    if (text.trim()) add({ kind: "name", key: `code:${text.trim()}`, text: text.trim() });
  }
  return line
    .replace(/(?<![\w.-])(?:[a-z][\w-]{0,60}\.){1,4}(?:com|org|net|io|gov|edu)\b/g, (text) => {
      add({ kind: "name", key: `link:${text}`, text });
      return " ";
    })
    .replace(/(?<![\d.,])10(?:([⁻⁰¹²³⁴-⁹]{1,4})|(?:\^|<sup>)(-?\d{1,3}))/g, (text, raised?: string, typed?: string) => {
      add({
        kind: "figure",
        key: `figure:${Number(`1e${typed ?? raised?.normalize("NFKC").replace("−", "-")}`)}`,
        text,
      });
      return " ";
    })
    .replace(/\b24(?: ?[/x×] ?)7\b/g, (text) => {
      add({ kind: "name", key: "name:24/7", text });
      return " ";
    })
    .replace(ID, (text, standard, prefix, letters, hash, digits: string) => {
      const name = String(standard ?? prefix ?? letters ?? hash).toLowerCase();
      const year = name === "fy" ? [`figure:20${digits.slice(-2)}`] : [];
      const number = standard || /^[vp]$/.test(name) || digits.includes(".") ? [`figure:${digits}`] : [];
      add({
        kind: "name",
        key: `name:${name}${name === "fy" ? digits.slice(-2) : digits}`,
        text,
        holds: [...year, ...number],
      });
      return " ";
    });
};
