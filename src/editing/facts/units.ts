/** Names are matched in any letter case, as a pattern. */
type Names = Record<string, string>;

const SCALES: Names = {
  1000: "k|thousand|tsd\\.?|tausend|mille|mil|千",
  10000: "万",
  100000: "lakhs?",
  1000000: "mm|mn|millions?|millionen|mio\\.?|millones|millón|milhões|milhão|milioni|mi(?= de)|百万",
  10000000: "crores?|千万",
  100000000: "亿",
  1000000000: "bn|billions?|milliards?|milliarden?|mrd\\.?|bilhões|bilhão|bi(?= de)",
  1000000000000: "tn|trillions?|billionen",
};

const CURRENCIES: Names = {
  USD: "us\\$|\\$|usd|dollars?|dólares|美元",
  EUR: "€|eur|euros?|欧元",
  GBP: "£|gbp|pounds?",
  BRL: "r\\$|brl|reais",
  CAD: "ca?\\$|cad",
  AUD: "au?\\$|aud",
  INR: "₹|inr|rupees",
  CNY: "cny|rmb|yuan|元",
  JPY: "¥|￥|jpy|yen|日元|円",
  KRW: "₩|krw",
  ...Object.fromEntries("CHF SEK NOK DKK PLN CZK MXN NZD SGD HKD ZAR AED".split(" ").map((code) => [code, code])),
};

/** A key is `FACTOR BASE`, so that 2,000 ms and 2 seconds are one fact. */
const UNITS: Names = {
  "1 %": "%|％|per ?cent|prozent|pour ?cent|por cie?nto",
  "1 points": "percentage points?|pp|pts",
  "0.001 s": "ms|msec|milliseconds?|millisekunden|毫秒",
  "1 s": "s|secs?|seconds?|sekunden?|secondes?|segundos?|秒",
  "60 s": "mins?|minutes?|minuten?|minutos?|分钟",
  "3600 s": "h|hrs?|hours?|stunden?|heures?|horas?|小时",
  "86400 s": "days?|tagen?|tage?|jours?|d[ií]as?|天",
  "604800 s": "wks?|weeks?|wochen?|semaines?|semanas?|周",
  "1 month": "months?|monaten?|monate?|mois|meses|m[eê]s|个月",
  "12 month": "yrs?|years?|jahren?|jahre?|ans|a[nñ]os?",
  "1 g": "g|grams?",
  "1000 g": "kg|kilograms?|公斤",
  "1000 m": "km|kilomet(?:re|er)s?|公里",
  "1 m": "met(?:re|er)s?",
  "1 times": "x(?!\\d)|times|×(?! ?\\d)|倍",
  ...Object.fromEntries(
    "kb mb gb tb kib mib gib kbps mbps gbps hz khz mhz ghz kw mw gw kwh mwh gwh mg ml cm px oz °c °f rps qps fps"
      .split(" ")
      .map((unit) => [`1 ${unit}`, unit]),
  ),
  "1 mb": "mb|megabytes?",
  "1 gb": "gb|gigabytes?",
  "1 oz": "oz|ounces?",
  "1 lb": "lbs?",
  "1 mile": "miles?",
};

const PERIODS: Names = {
  second: "s|sec|second",
  minute: "min|minute",
  hour: "h|hr|hour|hourly|stunde|heure|hora|小时",
  day: "day|daily|tag|jour|d[ií]a|天|日",
  week: "wk|week|weekly|woche|semaine|semana|周",
  month: "mo|month|monthly|monat|mois|m[eê]s|月",
  quarter: "quarter|quarterly",
  year: "yr|year|yearly|annum|annually|jahr|an|a[nñ]o|年",
};

export interface Vocabulary {
  /** Matches any of its names, as a whole word. */
  pattern: string;
  keyOf(name: string | undefined): string | undefined;
}

function vocabulary(names: Names): Vocabulary {
  const entries = Object.entries(names).map(
    ([key, each]) => [key, new RegExp(`^(?:${each.replace(/\(\?[=!].*?\)/g, "")})$`, "i")] as const,
  );
  const all = Object.values(names).flatMap((each) => each.split(/\|(?![^(]*\))/));
  return {
    pattern: `(?:${all
      .sort((a, b) => b.length - a.length)
      .map((name) => (/^[a-z].*[a-z?)]$|^[a-z]$|\?$/i.test(name) ? `${name}(?![a-zà-ÿ])` : name))
      .join("|")})`,
    keyOf: (name) => (name ? entries.find(([, pattern]) => pattern.test(name))?.[0] : undefined),
  };
}

export const [SCALE, CURRENCY, UNIT, PERIOD] = [
  vocabulary(SCALES),
  vocabulary(CURRENCIES),
  vocabulary(UNITS),
  vocabulary(PERIODS),
];
