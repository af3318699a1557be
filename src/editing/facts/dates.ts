import type { Fact, Reader } from "./fact.js";

const LOCALES = ["en", "de", "fr", "es", "pt", "it", "nl"];
const NUMERIC = /(?<![\w.-])(\d{4})(?:[-/](\d\d)[-/](\d\d)(?!\d)| ?年 ?(\d\d?) ?月(?: ?(\d\d?) ?[日号])?)/g;
/** 03/04/2027 is read as it is written, since its order is unknown. */
const SLASHED = /(?<![\w./])(\d\d?)([./])(\d\d?)\2(\d{4})(?![\w/])/g;
const TIME = /(?<![\w:.])(\d\d?)(?:(?:[:.](\d\d))? ?([ap])\.?m\b|:(\d\d)(?![\d:]))/gi;

let known: { months: Map<string, number>; pattern: RegExp } | undefined;

function calendar(): NonNullable<typeof known> {
  if (known) return known;
  const months = new Map([["sept", 9]]);
  for (const [locale, month] of [...LOCALES.map((each) => [each, "long"] as const), ["en", "short"] as const]) {
    const { format } = new Intl.DateTimeFormat(locale, { month });
    for (let index = 0; index < 12; index++) months.set(format(new Date(2000, index, 15)).toLowerCase(), index + 1);
  }
  const day = "(\\d\\d?)(?:st|nd|rd|th|er|\\.|º)?";
  const pattern = `(?<![\\wà-ÿ])(?:${day} (?:of |de )?)?(${[...months.keys()].join("|")})(?![a-zà-ÿ])\\.?(?: ${day}(?![\\d%]|[.,]\\d))?(?:,? (?:de |of )?((?:19|20)\\d\\d)(?!\\d))?`;
  known = { months, pattern: new RegExp(pattern, "gi") };
  return known;
}

/** Dates and times of day, and an English month by itself. */
export const readDates: Reader = (line, add) => {
  const taken = (fact: Fact): string => {
    add(fact);
    return " ";
  };
  if (!/\d|January|February|March|April|June|July|August|September|October|November|December/.test(line)) return line;
  const { months, pattern } = calendar();
  return line
    .replace(
      /(?<![\w.:-])(\d\d?) ?[-–] ?(\d\d?) (\p{L}{3,9})\b( \d{4})?/gu,
      (text, from, to, name: string, year = "") =>
        months.has(name.toLowerCase()) ? `${from} ${name}${year}; ${to} ${name}${year}` : text,
    )
    .replace(NUMERIC, (text, year, ...parts) => taken(dateOf(text, year, parts[0] ?? parts[2], parts[1] ?? parts[3])))
    .replace(SLASHED, (text, a, mark, b, year) => {
      const [dayFirst, monthFirst] = [dateOf(text, year, b, a), dateOf(text, year, a, b)];
      if (mark === "." || Number(a) > 12) return taken(dayFirst);
      if (Number(b) > 12) return taken(monthFirst);
      return taken({
        kind: "figure",
        key: `date:${Number(a)}/${Number(b)}/${year}`,
        text,
        holds: [dayFirst.key, monthFirst.key, `figure:${year}`],
      });
    })
    .replace(
      pattern,
      (text, before: string | undefined, name: string, after: string | undefined, year: string | undefined) => {
        const [month, day] = [String(months.get(name.toLowerCase())), before ?? after];
        // "3 may fail" holds no date, and "March" alone is a name.
        if (!year && /^(?:may|march|mar|mars)$/.test(name) && name !== "mars") return text;
        if (year ?? day) return taken(dateOf(text, year, month, day));
        return /^[A-Z][a-z]{3}/.test(name) ? taken({ kind: "name", key: `date:-${month}-`, text: name }) : text;
      },
    )
    .replace(TIME, (text, hours, minutes, half: string | undefined, clock) => {
      const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
      return taken({
        kind: "figure",
        key: `time:${hour}:${Number(minutes ?? clock ?? 0)}`,
        text,
        value: hour,
        holds: [`figure:${Number(hours)}`],
      });
    });
};

function dateOf(text: string, year: string | undefined, month: string, day: string | undefined): Fact {
  const key = (inYear?: string, onDay?: string): string =>
    `date:${inYear ?? ""}-${Number(month)}-${onDay ? Number(onDay) : ""}`;
  const numbers = [year, day].flatMap((each) => (each ? `figure:${Number(each)}` : []));
  return {
    kind: "figure",
    key: key(year, day),
    text: text.replace(/\.$/, ""),
    holds: [key(year), key(undefined, day), key(), ...numbers],
  };
}
