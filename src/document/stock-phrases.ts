import { wordsOf } from "./plain-text.js";

/** The few words that code itself puts into a document. */
export interface StockPhrases {
  unknown: string;
  waived: string;
  undecided: string;
  stop: string;
}

/** `common` holds frequent words of the language, or characters of its script. */
const LANGUAGES: [common: string, unknown: string, waived: string, undecided: string, stop?: string][] = [
  ["the and of to is that with for are it", "unknown", "not applicable", "to be decided"],
  ["der die das und ist nicht mit für ein wir", "unbekannt", "nicht zutreffend", "noch festzulegen"],
  ["le les des et est une pour dans du nous", "inconnu", "sans objet", "à définir"],
  ["el los las y es una para con del por", "se desconoce", "no aplica", "por definir"],
  ["os não uma para com do da em são é", "desconhecido", "não se aplica", "a definir"],
  ["il di che è per gli della non sono una", "non noto", "non applicabile", "da definire"],
  ["het een van en niet voor zijn dat wij op", "onbekend", "niet van toepassing", "nader te bepalen"],
  ["и в не на что для это по мы как", "неизвестно", "неприменимо", "уточняется"],
  ["的 是 在 了 和 我 们 們 将 有 为 不", "未知", "不适用", "待定", "。"],
  ["の は を に が で す ま と し る た", "不明", "該当なし", "未定", "。"],
];
const SIGNS: StockPhrases = { unknown: "?", waived: "—", undecided: "…", stop: "" };

/** In the language of the text. One that is not listed gets signs, which need no translation. */
export function stockPhrases(text: string): StockPhrases {
  const words = wordsOf(text.slice(0, 20_000));
  const [best] = LANGUAGES.map(([common, unknown, waived, undecided, stop = "."]) => {
    const known = new Set(common.split(" "));
    return { hits: words.filter((word) => known.has(word)).length, unknown, waived, undecided, stop };
  }).sort((a, b) => b.hits - a.hits);
  const isPlain = words.every((word) => /^[a-z\d]+$/.test(word));
  return best && (best.hits * 25 >= words.length || isPlain) ? best : SIGNS;
}
