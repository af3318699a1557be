import { expect, test } from "vitest";
import { documentTitle, shortTitle } from "../../src/document/title.js";
import { parseAmount } from "../../src/studio/parse-amount.js";
import { label, plain, STATUS, standingOf } from "../../src/studio/ui/wording.js";

test("numbers are read as people write them", () => {
  const read = ["100,000", "100k", "1.5M", "$2.50", "1,5", "many", ""].map(parseAmount);
  expect(read).toEqual([100_000, 100_000, 1_500_000, 2.5, Number.NaN, Number.NaN, Number.NaN]);
});

test("a title comes from the document, and a long one is cut between words", () => {
  expect(documentTitle('---\ntitle: "Slot Saver"\n---\n\n## Problem\n')).toBe("Slot Saver");
  expect(documentTitle("## Problem\n\n## Users\n")).toBeUndefined();
  expect(shortTitle("---\nowner: me\n---\nClinics lose visits. Many.")).toBe("Clinics lose visits");
  expect(shortTitle("reminder ".repeat(20))).toMatch(/^(reminder )+reminder…$/);
});

test("a message loses its flags and internal names, but not what it quotes", () => {
  expect(plain("The budget is used up. Raise it with --max-tokens.")).toBe("The budget is used up.");
  expect(plain("keywordDensity is 0, and must be ≥ 1 (gap 1).")).toBe("keyword density is 0, and must be ≥ 1.");
  expect(plain("Read “run it with --dryRun is fine”")).toBe("Read “run it with --dryRun is fine”");
  expect(plain("marketValidation cannot be 500.")).toBe("market validation cannot be 500.");
  expect(["serp_gate", "eeat"].map(label)).toEqual(["Search results gate", "Experience, expertise and trust"]);
  expect(STATUS[standingOf({ status: "failed", exitReason: "cancelled" })]).toBe("Cancelled");
});
