import { expect, test } from "vitest";
import { findMarkers } from "../../src/document/markers.js";
import { meaningOf } from "../../src/ledger/answer-meaning.js";
import { placeAnswers } from "../../src/ledger/answers.js";

function answered(text, answer, original = "") {
  const [{ kind, text: asked }] = findMarkers(text);
  const find = () => ({ id: "q1", stage: "", section: null, marked: true, kind, text: asked, answer });
  const placed = placeAnswers(text, { find, original });
  expect(findMarkers(placed.text)).toEqual([]);
  return [placed.text, placed.placements.some(({ check }) => check)];
}

const LAUNCH = "If it slips, the launch moves to [open question: What is the fallback date?] and we tell the clinics.";
const SURVEY = "Staff rate it at least [proposed: 4 of 5] in the yearly survey.";
const TABLE = "| Risk | Owner |\n|---|---|\n| Delay | [open question: Who owns it?] |\n| Cost | Finance |\n";
const CHINESE = "如果我们的项目延期，发布将推迟到[open question: 备用日期是什么？]，并通知诊所。";
const GERMAN = "Der Start ist am [open question: Wann?] und wir sind bereit.";
const filled = (text, words) => text.replace(/\[.*\]/, words);

test.each([
  [LAUNCH, "March 2028", filled(LAUNCH, "March 2028"), false],
  [LAUNCH, "March 2028.", filled(LAUNCH, "March 2028"), false],
  [LAUNCH, "unknown", filled(LAUNCH, "(unknown)"), true],
  [LAUNCH, "We will decide that in May.", filled(LAUNCH, "We will decide that in May"), true],
  [LAUNCH, "We have not decided yet", filled(LAUNCH, "(unknown)"), true],
  [LAUNCH, "not sure", filled(LAUNCH, "(unknown)"), true],
  [LAUNCH, "Legal will tell us", filled(LAUNCH, "Legal will tell us"), true],
  [LAUNCH, "we pick one later", filled(LAUNCH, "we pick one later"), true],
  [LAUNCH, "the week that is free", filled(LAUNCH, "the week that is free"), false],
  [LAUNCH, "to May", filled(LAUNCH, "May"), false],
  ["It costs $[open question: What?] a month.", "$400", "It costs $400 a month.", false],
  ["It costs $[open question: What?] a month.", "€400", "It costs $€400 a month.", true],
  ["It falls by [open question: What?]% a year.", "20 %", "It falls by 20% a year.", false],
  ["It takes [proposed: two] weeks.", "six weeks", "It takes six weeks.", false],
  [`It is liked. ${SURVEY}`, "Drop it", "It is liked.", false],
  [CHINESE, "不知道", filled(CHINESE, "（未知）"), true],
  [TABLE, "Legal | HR\n\nand IT", filled(TABLE, "Legal \\| HR and IT"), false],
  [TABLE, "n/a", filled(TABLE, "Not applicable"), false],
  [CHINESE, "unknown", filled(CHINESE, "（未知）"), true],
  [GERMAN, "unknown", filled(GERMAN, "(unbekannt)"), true],
  ["Η έναρξη [open question: Πότε;] ισχύει.", "unknown", "Η έναρξη (?) ισχύει.", true],
  ["It is late. [open question: Who pays?]", "The clinics pay for it.", "It is late. The clinics pay for it.", false],
  ["It is late. [open question: Who pays?]", "the clinics", "It is late. Who pays? The clinics.", true],
  ["It is late. [open question: Who pays?]", "n/a", "It is late.", false],
  ["## Aim\n\n[proposed: Ask.]\n\n## Cost\n", "drop", "## Aim\n\n## Cost\n", true],
  [SURVEY, "accept", filled(SURVEY, "4 of 5"), false],
  [`It is liked. ${SURVEY} It is cheap.`, "drop", "It is liked. It is cheap.", false],
  ["It ships in May, [proposed: after a pilot].", "drop", "It ships in May.", false],
])("%j answered with %j", (text, answer, expected, needsLook) => {
  expect(answered(text, answer)).toEqual([expected, needsLook]);
});

test("the author's words do not go with a dropped proposal", () => {
  expect(answered(SURVEY, "drop", "Staff rate it in the yearly survey.")).toEqual([
    filled(SURVEY, "(to be decided)"),
    true,
  ]);
});

test.each([
  [
    "unknown",
    "TBD|I don't know.|?|Weiß ich nicht|Je ne sais pas|No lo sé|Não sei|Non lo so|Geen idee|Не знаю|还不确定|わかりません",
  ],
  ["drop", "No thanks|Leave it out|Streichen|Supprimer|Quitar|Remover|Elimina|Schrappen|Удалить|删除|削除してください"],
  ["waived", "N/A|Entfällt|Sans objet|No aplica|Não se aplica|Non applicabile|n.v.t.|Неприменимо|不适用|該当なし"],
  ["fact", "none|not before May|unknown callers|drop by half|No more than 5|$"],
])("the usual ways to say %s", (meaning, answers) => {
  expect(answers.split("|").filter((answer) => meaningOf(answer, "proposal") !== meaning)).toEqual([]);
});
