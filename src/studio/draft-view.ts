import { mainText } from "../document/artifact.js";
import { sectionText } from "../document/pair-sections.js";
import { type Traced, traceSections } from "../editing/trace-sections.js";
import { deliverable } from "../evaluation/best-version.js";
import type { Change } from "../ledger/types.js";
import { lineage } from "../ledger/versions.js";
import { shownText } from "../report/for-the-author.js";
import type { StoredRun } from "../report/stored-run.js";
import type { ChangedSection, DraftSection, DraftView } from "./views.js";

const DEFINITION = /^ {0,3}\[[^\]^\n][^\]\n]{0,200}\]: {1,20}\S{1,2000}/gm;

/** The best version, section by section, against the version `baseId`; the default is the input. */
export async function draftView(stored: StoredRun, baseId?: string | null): Promise<DraftView> {
  const { ledger, run } = stored;
  const line = await traceSections(lineage(ledger, deliverable(ledger)?.id ?? null), stored.artifact);
  const start = line.findLastIndex(({ version }) => (baseId ? version.id === baseId : version.author === "input"));
  const [old, newest] = [line[start]?.sections ?? [], line.at(-1)];
  const parts = line.slice(start + 1).flatMap((each) => each.parts);
  const changeOf = (
    was: Traced | undefined,
    now: Traced | undefined,
    { thread, section }: Traced,
  ): ChangedSection | undefined => {
    const [before = "", after = ""] = [was, now].map((each) => each && sectionText(each.section));
    const own = parts.filter((part) => part.thread === thread);
    const moved = own.some(({ change }) => change.moved);
    if (before.trimEnd() === after.trimEnd() && !moved) return undefined;
    return {
      section: section.id,
      title: section.title,
      kind: !was ? "added" : now ? "modified" : "removed",
      before,
      after,
      moved,
      undo: newest?.artifact.data === undefined ? own.map(({ id }) => id) : [],
      changes: own.map(({ change }) => explained(stored, change)),
    };
  };

  const earlier = new Map(old.map((each) => [each.thread, each]));
  const sections = (newest?.sections ?? []).map((each): DraftSection => {
    const { id, title, level } = each.section;
    const changed = changeOf(earlier.get(each.thread), each, each);
    earlier.delete(each.thread);
    return { id, title, level, text: sectionText(each.section), changed };
  });
  for (const each of earlier.values()) {
    const { id, title } = each.section;
    sections.push({ id: `removed:${id}`, title, level: 0, text: "", changed: changeOf(each, undefined, each) });
  }
  const definitions = ((newest && mainText(newest.artifact).match(DEFINITION)) ?? []).slice(0, 200).join("\n");
  return { stamp: run.ledger, sections, definitions, compared: start >= 0 };
}

function explained({ ledger, crew }: StoredRun, change: Change): ChangedSection["changes"][number] {
  const linked = ledger.feedback.filter(({ id }) => crew.tracking.linking && change.feedback.includes(id));
  return {
    ...change,
    rationale: crew.tracking.rationale ? change.rationale : "",
    feedback: linked.map(({ id, priority, ...item }) => ({
      id,
      from: item.from,
      priority,
      text: shownText(ledger, item),
    })),
  };
}
