const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const ORDINALS = ["first", "second", "third", "fourth"];
const NUMBER = `\\b(?:(${TENS.join("|")})(?:[- ](${SMALL.slice(1, 10).join("|")}))?|(${SMALL.join("|")}))( hundred)?\\b`;
const ANY = new RegExp(NUMBER, "gi");
const STATISTIC = new RegExp(`${NUMBER}(?= (?:per ?cent|thousand|million|billion|dollars|euros)\\b)`, "gi");
const DURATION = new RegExp(`${NUMBER}(?= (?:minutes|hours|days|weeks|months|years)\\b)`, "gi");
const HAN_DIGITS = "零一二三四五六七八九";
const HAN_AMOUNT = /[一二两三四五六七八九十][零一二三四五六七八九十百千]{0,6}(?=[万亿元])/g;

const PHRASES: [RegExp, (...groups: string[]) => string][] = [
  [/\ban? (year|month|week|day|hour|million|billion)\b/gi, (unit) => `1 ${unit}`],
  [/\bnoon\b/gi, () => "12:00"],
  [/\bhalf\b/gi, () => "50%"],
  [/\b(?:a?round[- ]the[- ]clock)\b/gi, () => "24/7"],
  [/\b(first|second|third|fourth) quarter\b/gi, (word) => `Q${ORDINALS.indexOf(word.toLowerCase()) + 1}`],
  [/\bfiscal (?:year )?(\d{4})\b/gi, (year) => `FY${year}`],
  [/\b(\d\d)(?:st|nd|rd|th) percentile\b/gi, (rank) => `p${rank}`],
  [/\bversion (\d)/gi, (digit) => `v${digit}`],
];

function digits(_: string, tens = "", ones = "", small = "", hundred = ""): string {
  const [ten, one] = [TENS.indexOf(tens.toLowerCase()), SMALL.indexOf((ones || small).toLowerCase())];
  return String(((ten < 0 ? 0 : 10 * (ten + 2)) + Math.max(0, one)) * (hundred ? 100 : 1));
}

function hanDigits(text: string): string {
  const terms = [...text.replace("两", "二").matchAll(/([一二三四五六七八九]?)([十百千]?)/g)].filter(([term]) => term);
  return String(
    terms.reduce(
      (sum, [, digit = "", place = ""]) =>
        sum + (digit ? HAN_DIGITS.indexOf(digit) : 1) * 10 ** (place ? "十百千".indexOf(place) + 1 : 0),
      0,
    ),
  );
}

/** "Forty per cent" is a figure like any other. "One" and "two" in ordinary prose are not. */
export function withStatisticsInDigits(line: string): string {
  return line.replace(STATISTIC, digits).replace(HAN_AMOUNT, hanDigits);
}

export function withDurationsInDigits(line: string): string {
  return line.replace(DURATION, digits);
}

/** The line with all that it says in English words put in figures, so that it can vouch for them. */
export function inFigures(line: string): string {
  return PHRASES.reduce(
    (text, [pattern, write]) => text.replace(pattern, (_, group) => write(group)),
    line.replace(ANY, digits).replace(HAN_AMOUNT, hanDigits),
  );
}
