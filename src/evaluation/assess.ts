import type { Crew, Finding, Measure, Priority, Subject } from "../crew/crew.js";
import type { Stage } from "../crew/schema.js";
import { sectionAt } from "../document/sections.js";
import type { GateResult } from "../store/ledger.js";
import { checkGate, describeCheck } from "./gate.js";
import { MEASURES } from "./registry.js";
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

/** The measures that a stage uses, the crew's own before the built-in ones. */
export async function loadMeasures(stage: Stage, crew: Crew): Promise<Record<string, Measure>> {
  const names = new Set([
    ...Object.entries(stage.gate.thresholds).map(([name, { of = name }]) => of),
    ...Object.values(stage.metrics).flatMap((metric) => Object.keys(metric.measures)),
    ...Object.keys(stage.measures),
  ]);
  const loaded = [...names].map(async (name) => [name, crew.code.measures[name] ?? (await MEASURES[name]?.())]);
  return Object.fromEntries((await Promise.all(loaded)).filter(([, measure]) => measure));
}

export function assess(stage: Stage, subject: Subject, loaded: Record<string, Measure>): Assessment {
  const results = Object.entries(loaded).map(([name, measure]) => ({
    name,
    ...measure(subject, optionsOf(stage, name)),
  }));
  const measures = Object.fromEntries(results.map(({ name, value }) => [name, Number.isFinite(value) ? value : null]));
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
