import type { Source, Subject } from "../crew/crew.js";
import type { Stage } from "../crew/schema.js";
import { type Artifact, mainText } from "../document/artifact.js";
import { sectionsOf } from "../document/sections.js";
import { vouchedBy } from "../editing/facts.js";
import type { GuardRules } from "../editing/guards.js";
import { mapRequirements } from "../evaluation/requirements.js";
import type { Ledger, SourceRef, Version } from "../ledger/types.js";
import type { Session } from "./session.js";

const vouched = new WeakMap<Source, Set<string>>();

/** While a candidate is drafted, its author stands in for the stage's agent. */
export function stageOf({ crew }: Pick<Session, "crew">, ledger: Pick<Ledger, "stage" | "contest">): Stage {
  const stage = crew.definition.stages[ledger.stage];
  if (!stage) throw new Error(`The crew has no stage ${ledger.stage}.`);
  const agent = ledger.contest?.queue[0]?.agent;
  return agent ? { ...stage, agent } : stage;
}

export function artifactOf(session: Session, version: Version): Promise<Artifact> {
  return session.get(version.artifact);
}

export function sourcesOf(session: Session, ledger: Ledger): Promise<Source[]> {
  return Promise.all(ledger.sources.map((ref) => session.get<Source>(ref.hash)));
}

export function storeSource(session: Pick<Session, "put">, source: Source): SourceRef {
  return { name: source.name, kind: source.kind, hash: session.put(source) };
}

export async function recordsOf(session: Session, ledger: Ledger): Promise<Record<string, unknown>> {
  const accepted = ledger.versions.filter((version) => ledger.accepted[version.stage] === version.id);
  const entries = accepted.map(async (version) => [version.stage, (await artifactOf(session, version)).data]);
  return Object.fromEntries(await Promise.all(entries));
}

export async function subjectOf(session: Session, ledger: Ledger, artifact: Artifact): Promise<Subject> {
  const sections = sectionsOf(artifact);
  const { mapping, settled } = ledger;
  const { inputs, guidance } = session.settings;
  const input = ledger.versions.find((version) => version.stage === ledger.stage && version.author === "input");
  return {
    text: mainText(artifact),
    artifact,
    sections,
    required: mapRequirements(sections, stageOf(session, ledger).sections, {
      mapping,
      settled,
      guidance: { ...ledger.unserved, ...guidance },
    }),
    inputs,
    sources: await sourcesOf(session, ledger),
    records: await recordsOf(session, ledger),
    original: input && (await artifactOf(session, input)),
  };
}

/** A data file vouches for its links alone: with enough rows, it would hold every number. */
export function guardRules(stage: Stage, { sources, inputs }: Subject): GuardRules {
  const holds = (source: Source, key: string): boolean => {
    if (source.kind === "file") return key.startsWith("link:") && source.text.includes(key.slice(5));
    const keys = vouched.get(source) ?? vouchedBy(source.text);
    vouched.set(source, keys);
    return keys.has(key);
  };
  const given = vouchedBy(Object.values(inputs).join("\n"));
  const authors = sources.filter(({ kind }) => kind === "input" || kind === "answer" || kind === "brief");
  return {
    invented: stage.invented,
    isKnown: (key) => given.has(key) || sources.some((source) => holds(source, key)),
    isAuthors: (key) => authors.some((source) => holds(source, key)),
  };
}

export function capOf(session: Pick<Session, "crew" | "settings">, ledger: Ledger): number {
  return (session.settings.maxIterations ?? stageOf(session, ledger).maxIterations) + ledger.granted;
}
