import jsep from "jsep";
import type { Sum } from "../../ledger/types.js";
import type { Fact } from "../facts.js";
import { factsOf } from "../facts.js";

/** Numbers that a sum may use without a source: small counts, and the calendar's and the clock's. */
const CONSTANTS = new Set([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 24, 30, 52, 60, 100, 365, 1000, 1024, 3600]);
const OPERATORS: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
};

const HEDGE = /about|around|roughly|nearly|almost|approx|over|under|some|~|≈|约/i;

export interface CheckedSums {
  sound: Sum[];
  /** The keys of their results, which need no marker. */
  keys: Set<string>;
  /** Why each of the others is wrong, by the key of its result. */
  wrong: Map<string, string>;
}

/**
 * Computes each sum from operands that a source or an earlier sum holds, and compares it with the stated result. Where
 * the writer `mayInvent`, a right sum of other operands is neither sound nor wrong.
 */
export function checkSums(sums: readonly Sum[], isKnown: (key: string) => boolean, mayInvent: boolean): CheckedSums {
  const checked: CheckedSums = { sound: [], keys: new Set(), wrong: new Map() };
  for (const sum of sums) {
    // A result may be given as one end of a range.
    const figures = factsOf(sum.result).filter(({ kind }) => kind === "figure");
    const result = figures.find((each) => agrees(sum, each)) ?? figures[0];
    if (!result) continue;
    const unsourced = faultOfOperands(sum, (key) => checked.keys.has(key) || isKnown(key));
    const fault = (mayInvent ? undefined : unsourced) ?? faultOfResult(sum, result);
    if (fault) checked.wrong.set(result.key, `The sum ${sum.formula} = ${sum.result} ${fault}.`);
    else if (!unsourced) {
      checked.sound.push(sum);
      for (const key of [result.key, `cell:${result.value}`, ...(result.holds ?? [])]) checked.keys.add(key);
    }
  }
  return checked;
}

/** What a formula comes to, if that is not the stated result. Nothing if it is, or if it is no arithmetic. */
export function trueResultOf(sum: Sum, sentence: string): number | undefined {
  const [stated] = factsOf(sum.result).filter(({ kind }) => kind === "figure");
  const value = resultOf(sum.formula);
  return stated && Number.isFinite(value) && !agrees(sum, stated, sentence) ? Number(value.toPrecision(6)) : undefined;
}

function plainFormula(formula: string): string {
  return formula
    .slice(0, 300)
    .replace(/[$€£¥]|(?<=\d),(?=\d{3})/g, "")
    .replace(/[×x]/g, "*")
    .replace("−", "-");
}

function resultOf(formula: string): number {
  return Math.abs(evaluate(plainFormula(formula).replace(/([\d.]+)%/g, "($1/100)")));
}

/** A plain total must be exact, unless it says that it is not. Its sign is left to the words, such as "short". */
function agrees(
  { formula, result }: Sum,
  { key, value: signed = Number.NaN, scale = 1 }: Fact,
  sentence = "",
): boolean {
  const [value, stated] = [resultOf(formula), Math.abs(signed)];
  const mayRound = /[*/×x]/.test(formula) || scale > 1 || HEDGE.test(result + sentence);
  const readings = key.endsWith("%") ? [value, value * 100] : [value, value * scale];
  return readings.some((each) => roundsTo(each, stated, mayRound ? 0.05 : 0));
}

function faultOfOperands({ formula }: Sum, isKnown: (key: string) => boolean): string | undefined {
  const plain = plainFormula(formula);
  const operands = [...plain.matchAll(/(\d+(?:\.\d+)?)(%?)/g)].map(([text, digits, percent]) => ({
    text,
    known: isKnown(`figure:${Number(digits)}${percent}`) || isKnown(`scaled:${Number(digits)}${percent}`),
    constant: !percent && CONSTANTS.has(Number(digits)),
  }));
  const unknown = operands.find(({ known, constant }) => !known && !constant);
  if (unknown) return `uses ${unknown.text}, which no source holds`;
  return operands.some(({ known }) => known) ? undefined : "uses no figure from a source";
}

function faultOfResult(sum: Sum, result: Fact): string | undefined {
  const value = resultOf(sum.formula);
  if (!Number.isFinite(value)) return "is not arithmetic with + - * / and brackets";
  return agrees(sum, result) ? undefined : `is wrong: it comes to ${Number(value.toPrecision(6))}`;
}

/** A result may be rounded at its last digit that is not zero, by up to `slack` of itself. */
function roundsTo(value: number, stated: number, slack: number): boolean {
  const [digits = "", exponent = "0"] = stated.toExponential().split("e");
  const step = 10 ** (Number(exponent) - (digits.split(".")[1]?.length ?? 0));
  return Math.abs(value - stated) <= Math.min(step / 2, value * slack) * (1 + 1e-9) + 1e-9;
}

function evaluate(formula: string): number {
  const compute = (node: jsep.Expression): number => {
    if (node.type === "Literal") return Number(node.value);
    const { operator, left, right } = node as jsep.BinaryExpression;
    return node.type === "BinaryExpression"
      ? (OPERATORS[operator]?.(compute(left), compute(right)) ?? Number.NaN)
      : Number.NaN;
  };
  try {
    return compute(jsep(formula));
  } catch {
    return Number.NaN;
  }
}
