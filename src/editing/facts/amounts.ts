import type { Fact, Reader } from "./fact.js";
import { CURRENCY, PERIOD, SCALE, UNIT } from "./units.js";

const GROUPED = /[1-9]\d{0,2}(?:,\d{2,3}){0,5},\d{3}(?!\d)(?:\.\d{1,10})?/.source;
const EUROPEAN =
  /[1-9]\d{0,2}(?:(?:\.\d{3}){1,6}|(?:[ '’]\d{3}){1,6})(?!\d|\.\d)(?:,\d{1,10})?|\d{1,15},\d{1,2}(?!,?\d)|0,\d{3,10}/
    .source;
const AMOUNT = new RegExp(
  `(?:(?<![\\w$€£%)])(?<minus>[-−–])|(?<![a-z]))(?:(?<before>${CURRENCY.pattern}) ?(?<inner>[-−])?|(?<![\\w.#]))` +
    `(?:(?<grouped>${GROUPED})|(?<european>${EUROPEAN})|(?<plain>\\d{1,20}(?:\\.\\d{1,10}){0,3}))(?<plus>\\+)?` +
    `(?: ?(?<scale>${SCALE.pattern})|(?<letter>[mb])(?![a-z]))?` +
    `(?:[ -]?(?:de |d['’]|(?:working|business|calendar|full|person|developer)[ -])?(?:(?<after>${CURRENCY.pattern})(?!\\d)|(?<unit>${UNIT.pattern})))?`,
  "gi",
);
const RANGE = /^ ?(?:[-–—~]|to|and|or|bis|à|a|到|至) ?$/;
const UNDER =
  /(?:(?:not|never) (?:be |to )?(?:exceed|more than|over|above)|under|below|less than|fewer than|at most|up to|within|no more than|max(?:imum)?(?: of)?|unter|höchstens|moins de|menos de|até|hasta|不超过|小于|低于|最多) ?$/i;
const OVER =
  /(?:exceed(?:s|ing)?|over|above|(?<!no )more than|greater than|at least|no less than|min(?:imum)?(?: of)?|über|mindestens|plus de|au moins|mais de|más de|(?<!不)超过|大于|高于|至少) ?$/i;
const RATE = new RegExp(
  `^(?: ?(?:/ ?|per |an? |each )(?:seat|user|person))?(?: ?(?:/ ?|per |an? |each |every |pro |par |por |每)(${PERIOD.pattern})| (\\w+ly))`,
  "i",
);
/** The number of a step or a section changes when they are put in another order. */
const LABEL =
  /\b(?:step|phase|task|section|stage|part|milestone|story|option|item|wave|figure|table|tier|requirement|goal|risk|appendix)s? (?:\d[\d.a-z]{0,4}(?:,| and| or| to|[-–]) ?){0,3}$/i;

interface Amount {
  text: string;
  start: number;
  end: number;
  /** Digits that are no number, such as a version's, stay as they are. */
  digits: string;
  scale?: number;
  /** `FACTOR BASE`. */
  unit?: string;
  /** "5m" may be millions, metres or minutes. */
  maybeMillions: boolean;
  plus: boolean;
}

/** Numbers with their sign, scale, currency or unit, bound and period. `implied` is a table column's unit. */
export function amountReader(implied?: string): Reader {
  return (line, add) => {
    const amounts: Amount[] = [];
    // matchAll would copy this long pattern for every line.
    for (let match = AMOUNT.exec(line); match; match = AMOUNT.exec(line)) amounts.push(amountOf(match));
    for (const [index, amount] of amounts.entries()) {
      const next = amounts[index + 1];
      if (next && RANGE.test(line.slice(amount.end, next.start))) shareUnits(amount, next);
      const [before, after] = [
        line.slice(Math.max(0, amount.start - 30), amount.start),
        line.slice(amount.end, amount.end + 40),
      ];
      const isListed = /^\d\d?$/.test(amount.text) && before.endsWith("(") && after.startsWith(") ");
      if (!amount.unit && (isListed || LABEL.test(before))) continue;
      const rate = RATE.exec(after);
      const fact = factOf(amount, implied);
      if (amount.scale) fact.holds?.push(`scaled:${Math.abs(Number(amount.digits))}`);
      add({
        ...fact,
        scale: amount.scale,
        bound: boundOf(before, after, amount.plus),
        per: PERIOD.keyOf(rate?.[1] ?? rate?.[2]),
      });
    }
    return "";
  };
}

/** The unit that a table's heading gives its cells, as in "Price (USD)". */
export function impliedUnit(heading: string): string | undefined {
  const name =
    /[([,] ?(?:in )?([^()[\],]{1,12})[)\]]?$/.exec(heading)?.[1] ?? /(?:^| )([A-Z]{3}|[$€£%])$/.exec(heading)?.[1];
  const [, currency, letters] = /^(.+?) ?(k|m|bn|000s?)$/i.exec(name ?? "") ?? [];
  const [code, scale] = [
    CURRENCY.keyOf(currency),
    { k: 1e3, 0: 1e3, m: 1e6, b: 1e9 }[letters?.[0]?.toLowerCase() ?? ""],
  ];
  return code && scale ? `${scale} ${code}` : unitOf(name, name);
}

function unitOf(currency: string | undefined, unit: string | undefined): string | undefined {
  const code = CURRENCY.keyOf(currency);
  return code ? `1 ${code}` : UNIT.keyOf(unit);
}

function amountOf({ 0: text, index: start, groups = {} }: RegExpExecArray): Amount {
  const { minus, inner, before, grouped, european, plain = "", plus, scale, letter, after, unit } = groups;
  const digits = grouped?.replaceAll(",", "") ?? european?.replace(/[. '’]/g, "").replace(",", ".") ?? plain;
  const isScale = letter !== undefined && (Boolean(before ?? after) || letter !== letter.toLowerCase());
  return {
    text,
    start,
    end: start + text.length,
    digits: ((minus ?? inner) ? "-" : "") + digits,
    scale: isScale ? (/m/i.test(letter) ? 1e6 : 1e9) : Number(SCALE.keyOf(scale)) || undefined,
    // "$40 CAD" is Canadian, and "the 1990s" are no seconds.
    unit: /^(?:19|20)\d0s$/.test(text) ? undefined : unitOf(after ?? before, unit),
    maybeMillions: letter === "m" && !isScale,
    plus: plus !== undefined,
  };
}

/** In "$10–15k", each end lends the other what it lacks. */
function shareUnits(low: Amount, high: Amount): void {
  if (/^(?:19|20)\d\d$/.test(low.text) || /^(?:19|20)\d\d$/.test(high.text)) return;
  if (Number(low.digits) < Number(high.digits) && (!low.unit || !high.unit || /[A-Z]{3}/.test(low.unit)))
    low.scale ??= high.scale;
  low.unit ??= high.unit;
  if (/[A-Z]{3}/.test(low.unit ?? "")) high.unit ??= low.unit;
}

function factOf({ text, digits, scale = 1, unit: own, maybeMillions }: Amount, implied: string | undefined): Fact {
  const value = Number((Number(digits) * scale).toPrecision(15));
  if (Number.isNaN(value)) return { kind: "figure", key: `figure:${digits}`, text };
  const [factor, base] = (own ?? implied)?.split(" ") ?? [];
  const [number, bare] = [`figure:${Math.abs(value)}`, `bare:${value}`];
  if (!base)
    return {
      kind: "figure",
      key: `figure:${value}`,
      text,
      value,
      holds: [number, bare, ...(maybeMillions ? [`figure:${value * 1e6}`] : [])],
    };
  if (base === "%")
    return {
      kind: "figure",
      key: `figure:${value}%`,
      text,
      value,
      holds: [`${number}%`, `figure:${Number((value / 100).toPrecision(15))}`],
      orKey: `cell:${Number((value / 100).toPrecision(15))}`,
    };
  const key = `figure:${Number((value * Number(factor)).toPrecision(15))} ${base}`;
  return { kind: "figure", key, text, value, holds: [number], orKey: /[A-Z]{3}/.test(base) ? `cell:${value}` : bare };
}

function boundOf(before: string, after: string, plus: boolean): Fact["bound"] {
  if (/(?:<=?|≤|&lt;) ?$/.test(before)) return "<";
  if (/(?:(?<![-=]|^|<\w{1,9})>=?|≥|&gt;) ?$/.test(before)) return ">";
  if (UNDER.test(before) || /^ (?:or (?:less|fewer|lower)|at most)|^以[内下]/.test(after)) return "under";
  return plus || OVER.test(before) || /^\+|^ or (?:more|higher|better)|^以上/.test(after) ? "over" : undefined;
}
