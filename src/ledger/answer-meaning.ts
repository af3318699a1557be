import { comparable } from "../document/plain-text.js";
import type { Question } from "./types.js";

export type Meaning = "accept" | "drop" | "unknown" | "waived" | "fact";

// One line for each language of `stockPhrases`. The patterns are tried on a whole answer, as `comparable` gives it but
// with no spaces in Chinese and Japanese.
const ACCEPT = whole(
  "(yes )?(accept(ed)?|keep)( it| this| that)?|yes( please)?|ok(ay)?|agreed?|approved?",
  "ja|annehmen|akzeptier(t|en)|einverstanden",
  "oui|accepter|accepté|d accord",
  "sí|acept(ar|o)|de acuerdo",
  "sim|aceit(ar|o)",
  "sì|accett(a|o)|va bene",
  "akkoord|accepteren",
  "да|принять|принимаю|соглас(ен|на)",
  "是的?|好的?|接受|同意",
  "はい|承認|採用",
);
const DROP = whole(
  "(no )?(please )?(drop(ped)?|reject(ed)?|remove|delete|skip|scrap)( it| this| that| (this|the) proposal)?( please)?",
  "no( thanks| thank you)?|nope|(leave|take) (it|this|that) out",
  "nein( danke)?|(bitte )?(streichen|löschen|entfernen|weglassen|verwerfen|ablehnen)",
  "non( merci)?|(à )?(supprimer|retirer|rejeter|refuser)",
  "no gracias|(eliminar|quitar|descartar|rechazar)(lo)?|quítalo|elimínalo",
  "não( obrigad[oa])?|remover|excluir|retirar|rejeitar",
  "no grazie|elimina(re|lo)?|rimuov(i|ere)|togli(lo)?|rifiut(a|are|o)",
  "nee( bedankt| dank je)?|schrappen|verwijderen|weglaten|afwijzen",
  "нет( спасибо)?|удали(ть|те)?|убрать|убери(те)?|отклонить",
  "不要?了?|不用了?|否|[删刪](除|掉)|去掉|拒[绝絕]",
  "いいえ|(削除|却下)(して(ください)?)?|不要です",
);
const UNKNOWN = whole(
  "(sorry )?((i|we|it|that|this)( am| m| are| re| is| s| have| ve| has)? )?(still )?(" +
    "unknown|unsure|unclear|undecided|no (idea|clue)|dunno|idk|tb[acd]|to be (decided|determined|confirmed)|" +
    "(don ?t|do not) (yet )?know|(not|haven ?t|hasn ?t|isn ?t|aren ?t) (yet )?(been )?(sure|known|decided))( yet)?",
  "(noch )?(unbekannt|unklar|nicht (bekannt|sicher|entschieden))|keine ahnung|noch (offen|festzulegen)",
  "(ich |wir )?(wei(ß|ss)|wissen)( ich| wir| es)? (noch )?nicht",
  "inconnue?|aucune idée|(je |on |nous )?(ne )?(sais|sait|savons) pas( encore)?|pas (sûre?|encore décidé)|à définir",
  "se desconoce|desconocid[oa]|ni idea|(aún |todavía )?no (lo )?(sé|se|sabemos|se sabe|estoy segur[oa])|por definir",
  "desconhecid[oa]|(eu )?(ainda )?não (sei|sabemos|se sabe|tenho certeza|faço ideia)|a definir",
  "sconosciut[oa]|non not[oa]|non (lo )?(so|sappiamo|si sa)( ancora)?|non sono sicur[oa]|da definire",
  "(nog )?(onbekend|niet (bekend|zeker))|geen idee|(ik |we )?(weet|weten)( ik| we| het)? (nog )?niet|nader te bepalen",
  "(я |мы )?(пока |ещ[её] )?(неизвестно|не (знаю|знаем|известно|уверена?|решено|решили))|уточняется",
  "(我[们們]?)?([还還]|[暂暫][时時]?)?(不知道|不清楚|不[确確]定|[没沒]有?[决決]?定)|未知|待定|尚未[确確决決]定",
  "(まだ)?(不明|未定|(わ|分)か(らない|りません)|知(らない|りません)|決まって(いない|いません))(です)?",
);
const WAIVED = whole(
  "n ?a|not (applicable|relevant)|(it |this |that )?(does not|doesn ?t) apply",
  "nicht zutreffend|trifft nicht zu|entfällt",
  "sans objet|non applicable|ne s applique pas",
  "no (aplica|aplicable|procede)",
  "não (se aplica|aplicável)",
  "non (applicabile|si applica)",
  "niet van toepassing|n ?v ?t",
  "не ?применимо",
  "不[适適]用",
  "該当(なし|しない|しません)",
);

/** What an answer means, where all of it is a phrase with a meaning of its own. */
export function meaningOf(answer: string, kind: Question["kind"]): Meaning {
  const words = comparable(answer).replace(/(?<=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]) /gu, "");
  if (kind === "proposal" && ACCEPT.test(words)) return "accept";
  if (kind === "proposal" && DROP.test(words)) return "drop";
  if (UNKNOWN.test(words) || /^[?？]+$/.test(answer)) return "unknown";
  return WAIVED.test(words) ? "waived" : "fact";
}

export function isDropped(answer: string, kind: Question["kind"]): boolean {
  return kind === "proposal" && !["accept", "fact"].includes(meaningOf(answer, kind));
}

function whole(...patterns: string[]): RegExp {
  return new RegExp(`^(${patterns.join("|")})$`, "u");
}
