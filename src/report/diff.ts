import { QuorateError } from "../errors.js";
import type { Change, Version } from "../ledger/types.js";
import { lineage } from "../ledger/versions.js";
import type { Descriptions } from "./describe-changes.js";
import { diffDeadline, markLines, unifiedDiff } from "./diff-lines.js";
import { type SectionChange, sectionChanges } from "./section-changes.js";
import { type StoredRun, versionOf } from "./stored-run.js";

export type DiffKind = "line" | "summary" | "semantic";

export interface DiffEntry extends Pick<Change, "section" | "title" | "kind" | "description"> {
  /** Where the description comes from. */
  source: "recorded" | "model" | "count";
  rationale?: string;
  feedback?: string[];
  lines?: { added: number; removed: number };
}

export interface RunDiff {
  runId: string;
  from: string;
  to: string;
  kind: DiffKind;
  /** For `line`, the unified diff; otherwise the changes, one a line. */
  text: string;
  changes: DiffEntry[];
  /** Why some changes are only counted, when words were asked for. */
  note: string | null;
}

type Describe = (changes: SectionChange[]) => Promise<Descriptions>;

interface DiffRequest {
  from?: string;
  to?: string;
  kind?: DiffKind;
  /** The id of the run's best version. */
  best: string | null;
  describe: Describe;
}

export async function diffVersions(stored: StoredRun, request: DiffRequest): Promise<RunDiff> {
  const { ledger, crew, run } = stored;
  const kind = request.kind ?? crew.tracking.delta;
  if (!["line", "summary", "semantic"].includes(kind)) {
    throw new QuorateError("invalid_option", `A diff is line, summary or semantic, not "${kind}".`);
  }
  const best = request.best ?? ledger.current;
  if (!best)
    throw new QuorateError("invalid_option", `Run ${run.id} has no version yet, so there is nothing to compare.`);
  const find = (ref: string, stage = versionOf(ledger, best).stage): Version =>
    (ref === "first" && ledger.versions.find((version) => version.stage === stage)) ||
    versionOf(ledger, ref === "best" ? best : ref);
  const to = find(request.to ?? "best");
  const from = find(request.from ?? "first", to.stage);
  const [before, after] = await Promise.all([stored.artifact(from), stored.artifact(to)]);
  const { changes, note } =
    kind === "semantic"
      ? await inWords(stored, from, to, request.describe)
      : { changes: countChanges(sectionChanges(before, after)), note: null };
  const text = kind === "line" ? unifiedDiff(before, after) : changes.map(entryLine).join("");
  return { runId: run.id, from: from.id, to: to.id, kind, text, changes, note };
}

function countChanges(changes: readonly SectionChange[], deadline = diffDeadline()): DiffEntry[] {
  return changes.map(({ section, title, kind, before, after }) => {
    const marked = markLines(before, after, deadline);
    const count = (mark: string): number => marked.filter((line) => line[0] === mark).length;
    const lines = { added: count("+"), removed: count("-") };
    return { section, title, kind, description: `+${lines.added} -${lines.removed} lines`, source: "count", lines };
  });
}

async function inWords(
  stored: StoredRun,
  from: Version,
  to: Version,
  describe: Describe,
): Promise<Pick<RunDiff, "changes" | "note">> {
  const { rationale, linking } = stored.crew.tracking;
  const chain = lineage(stored.ledger, to.id).reverse();
  const related = chain.includes(from);
  const changes: DiffEntry[] = [];
  let note: string | null = null;
  let previous = from;
  for (const version of related ? chain.slice(chain.indexOf(from) + 1) : [to]) {
    if (related && version.changes.length > 0) {
      for (const { section, title, kind, description, ...change } of version.changes) {
        const reasons = {
          ...(rationale && { rationale: change.rationale }),
          ...(linking && { feedback: change.feedback }),
        };
        changes.push({ section, title, kind, description, source: "recorded", ...reasons });
      }
    } else {
      const found = sectionChanges(await stored.artifact(previous), await stored.artifact(version));
      const described = found.length > 0 ? await describe(found) : { words: [] };
      note = described.note ?? note;
      for (const [index, entry] of countChanges(found).entries()) {
        const description = described.words[index];
        changes.push(description ? { ...entry, description, source: "model" } : entry);
      }
    }
    previous = version;
  }
  return { changes, note };
}

function entryLine({ kind, title, description, rationale, feedback }: DiffEntry): string {
  const links = feedback?.length ? ` [${feedback.join(", ")}]` : "";
  const flat = (text: string): string => text.replace(/\s+/g, " ").trim();
  const why = rationale ? `${" ".repeat(9)}Why: ${flat(rationale)}\n` : "";
  return `${kind.padEnd(9)}${flat(`${title}: ${description}`)}${links}\n${why}`;
}
