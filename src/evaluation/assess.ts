import { inspect } from "node:util";
import type { AsyncMeasure, Finding, Measurement, Priority, Subject } from "../crew/crew.js";
import type { Stage } from "../crew/schema.js";
import { measuresOf } from "../crew/stage-names.js";
import { sectionAt } from "../document/sections.js";
import { messageOf, QuorateError } from "../errors.js";
import type { GateResult } from "../ledger/types.js";
import type { CodeCall } from "./deadline.js";
import { checkGate, describeCheck } from "./gate.js";
import { fillOf } from "./requirements.js";
import { computeScores } from "./scores.js";

export interface LocatedFinding extends Omit<Finding, "section"> {
  measure: string;
  priority: Priority;
  section: string | null;
  /** Its measure meets its threshold and feeds no score, so it is no work for the writer. */
  idle: boolean;
}

/** All that code alone can say of an artifact. */
export interface Assessment {
  measures: Record<string, number | null>;
  findings: LocatedFinding[];
  gate: GateResult;
  /** The titles of required sections that are neither filled nor waived. */
  unfilled: string[];
}

/** A measure threw, or returned something that is no measurement. */
export class MeasureError extends Error {
  override readonly name = "MeasureError";
}

/** How a measure is called: with a deadline and, in a run, through the journal. */
export type CallMeasure = (name: string, call: CodeCall<Measurement>) => Measurement | PromiseLike<Measurement>;

const NO_DEADLINE = { signal: new AbortController().signal };

type Named = Measurement & { name: string };

/** Runs a stage's measures, the async ones side by side. It returns a promise only if one of them does. */
export function assess(
  stage: Stage,
  subject: Subject,
  available: Record<string, AsyncMeasure>,
  call: CallMeasure = (_name, measure) => measure(NO_DEADLINE),
): Assessment | Promise<Assessment> {
  const results = measuresOf(stage).flatMap((name) => {
    const measure = Object.hasOwn(available, name) ? available[name] : undefined;
    if (!measure) return [];
    return runMeasure(name, () => call(name, (context) => measure(subject, optionsOf(stage, name), context)));
  });
  if (results.every((each): each is Named => !(each instanceof Promise))) return assessmentOf(stage, subject, results);
  return Promise.all(results).then((settled) => assessmentOf(stage, subject, settled));
}

function assessmentOf(stage: Stage, subject: Subject, results: readonly Named[]): Assessment {
  const measures = Object.fromEntries(results.map(({ name, value }) => [name, value]));
  const gate = checkGate(stage, { ...computeScores(stage, measures), ...measures }, undefined, subject);
  const findings = results.flatMap(({ name, findings = [] }): LocatedFinding[] => {
    const checks = gate.checks.filter((check) => (stage.gate.thresholds[check.name]?.of ?? check.name) === name);
    const missed = checks.filter((check) => check.passed === false);
    const blocking = missed.find((check) => !check.advisory);
    const scored = Object.values(stage.metrics).some((metric) => name in metric.measures);
    const common = { measure: name, idle: checks.length > 0 && missed.length === 0 && !scored };
    if (blocking && findings.length === 0) {
      return [{ ...common, line: 1, message: `${describeCheck(blocking)}.`, priority: "must", section: null }];
    }
    return findings.map((finding) => ({
      ...finding,
      ...common,
      idle: common.idle || finding.forAuthor === true,
      priority: finding.priority ?? (blocking ? "must" : "should"),
      section: finding.section ?? sectionAt(subject.sections, finding.line, finding.file)?.id ?? null,
    }));
  });
  const unfilled = subject.required
    .filter((each) => each.settled !== "waived" && fillOf(each, subject.sections) !== "filled")
    .map((each) => each.title);
  return { measures, findings, gate, unfilled };
}

/** A measure is told its own threshold, so that its findings can aim at it. */
function optionsOf(stage: Stage, name: string): Record<string, unknown> {
  const threshold = stage.gate.thresholds[name];
  return { ...(threshold && { threshold }), ...stage.measures[name] };
}

/** A broken measure must not pass for one that does not apply. */
function runMeasure(name: string, measure: () => Measurement | PromiseLike<Measurement>): Named | Promise<Named> {
  const fail = (cause: unknown): never => {
    if (cause instanceof MeasureError) throw cause;
    // The store's faults keep their codes.
    if (cause instanceof QuorateError && ["lease_lost", "store_failed"].includes(cause.code)) throw cause;
    throw new MeasureError(`The measure ${name} failed: ${messageOf(cause)}`, { cause });
  };
  let result: Measurement | PromiseLike<Measurement>;
  try {
    result = measure();
  } catch (cause) {
    return fail(cause);
  }
  if (!(result instanceof Promise)) return checkMeasurement(name, Object(result));
  const pending = result.then((settled) => checkMeasurement(name, Object(settled)), fail);
  // If a later measure throws, nobody awaits this one, and its rejection would end the process.
  pending.catch(() => {});
  return pending;
}

/** Throws unless the result is a measurement. */
export function checkMeasurement(name: string, result: Partial<Measurement>): Named {
  const { value = result.findings && null, findings } = result;
  if (value === null || (typeof value === "number" && Number.isFinite(value))) return { name, value, findings };
  throw new MeasureError(
    `The measure ${name} returned the value ${inspect(value)}. It must return { value }, with a number or null.`,
  );
}
