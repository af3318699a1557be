import { documentOf, mainText } from "../document/artifact.js";
import { sectionsOf } from "../document/sections.js";
import { deliverable } from "../evaluation/best-version.js";
import type { Change } from "../ledger/types.js";
import { lineage } from "../ledger/versions.js";
import { sectionChanges } from "../report/section-changes.js";
import type { StoredRun } from "../report/stored-run.js";
import type { ChangedSection, DraftSection, DraftView } from "./views.js";

const DEFINITION = /^ {0,3}\[[^\]^\n][^\]\n]{0,200}\]: {1,20}\S{1,2000}/gm;

/** The best version, section by section, against the version `baseId`; the default is the input. */
export async function draftView(stored: StoredRun, baseId?: string | null): Promise<DraftView> {
  const { ledger, run } = stored;
  const line = lineage(ledger, deliverable(ledger)?.id ?? null);
  const base = line.find((each) => (baseId ? each.id === baseId : each.author === "input"));
  const after = line[0] ? await stored.artifact(line[0]) : documentOf("");
  const before = base ? await stored.artifact(base) : documentOf("", after.main);
  const recorded = line
    .slice(0, base && line.indexOf(base))
    .reverse()
    .flatMap((version) => version.changes);
  const differing = sectionChanges(before, after).map(
    (each): ChangedSection => ({
      ...each,
      changes: recorded.filter(({ section }) => section === each.section).map((change) => explained(stored, change)),
    }),
  );
  const byId = new Map(differing.map((each) => [each.section, each]));

  const sections: DraftSection[] = [];
  for (const { id, title, level, heading, body } of sectionsOf(after)) {
    const [text, changed, last] = [heading + body, byId.get(id), sections.at(-1)];
    const isBrought = changed?.kind === "added" && changed.changes.length === 0;
    // A subsection that came with a change is part of that change, and goes if it is rejected.
    if (isBrought && last?.changed?.changes.length && last.level > 0 && level > last.level) {
      last.text += text;
      last.changed.after += text;
    } else sections.push({ id, title, level, text, changed });
  }
  for (const changed of differing.filter(({ kind }) => kind === "removed")) {
    sections.push({ id: changed.section, title: changed.title, level: 0, text: "", changed });
  }
  const definitions = (mainText(after).match(DEFINITION) ?? []).slice(0, 200).join("\n");
  return { stamp: run.ledger, sections, definitions, compared: base !== undefined };
}

function explained({ ledger, crew }: StoredRun, change: Change): ChangedSection["changes"][number] {
  const linked = ledger.feedback.filter(({ id }) => crew.tracking.linking && change.feedback.includes(id));
  return {
    ...change,
    rationale: crew.tracking.rationale ? change.rationale : "",
    feedback: linked.map(({ id, from, priority, text }) => ({ id, from, priority, text })),
  };
}
