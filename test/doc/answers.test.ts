import { expect, test } from "vitest";
import { findMarkers } from "../../src/document/markers.js";
import { placeAnswers } from "../../src/ledger/answers.js";

function answered(text, answer, original = "") {
  const find = ({ kind, text }) => ({ id: "q1", stage: "", section: null, marked: true, kind, text, answer });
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
