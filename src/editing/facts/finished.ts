import { readLines } from "../../document/lines.js";
import { comparable, plainText } from "../../document/plain-text.js";
import { cellsOfRow } from "../facts.js";

/** A heading, list item or row, which may be a task. */
interface Entry {
  /** Without its id and mark, so that renumbering does not change it. */
  title: string;
  text: string;
  isRow: boolean;
  /** The words that say that it is finished. */
  mark?: string;
  ticked?: boolean;
}

const DONE = "(?:done|finished|completed?)";
const TITLE_MARK = new RegExp(String.raw`✅|\(${DONE}\)`, "i");
const LAST_MARK = new RegExp(String.raw`.(?:${TITLE_MARK.source})(?: ?(?:${DONE}\b|[(:–—-]).*)?\W{0,3}$`, "i");
const STATUS = new RegExp(String.raw`(?<=^|[.|·;] )status: ?(?:✅(?! ?[a-z])|\W{0,3}${DONE}\b)`, "i");
const DONE_CELL = new RegExp(String.raw`^(?:✅|\W{0,3}${DONE}\b)`, "i");
const ID = /^\W{0,4}(?:(?:task|step|phase)[ #-]{0,2}|t-?|#)?\d[\d.]{0,12}[a-z]?\b/i;
const TICKED = /^(?:[-*+]|\d{1,3}[.)]) +\[[xX]\]/;

/** Whether a task's first line, as saved, says that it is finished. A ✅ in mid-sentence, or as a bullet, does not. */
export function isMarkedFinished(line: string): boolean {
  const text = proseOf(line);
  const id = ID.exec(text)?.[0];
  const isBesideId = id !== undefined && /^\W{0,4}✅/.test(id.includes("✅") ? id : text.slice(id.length));
  return TICKED.test(line) || isBesideId || LAST_MARK.test(text);
}

/** Whether a line without its markup is such as "Status: done". */
export function statesFinished(text: string): boolean {
  return STATUS.test(text);
}

/**
 * The tasks that `before` shows as finished by a status or a mark, and `after` does not. One may be moved, renumbered
 * or retitled. A ticked box is a fact of its own, and is not listed.
 */
export function reopenedTasks(before: string, after: string): { text: string; mark: string }[] {
  if (!/✅|done|finished|complete/i.test(before)) return [];
  const old = entriesOf(before);
  if (!old.some(({ mark }) => mark)) return [];
  const now = entriesOf(after);
  const keyOf = ({ isRow, title }: Entry): string => `${isRow} ${title}`;
  const [oldKeys, newKeys] = [new Set(old.map(keyOf)), new Set(now.map(keyOf))];
  const unclaimed = now.filter(({ mark, ticked }) => mark || ticked);
  return old.flatMap((task) => {
    if (!task.mark) return [];
    const isSame = (other: Entry): boolean =>
      newKeys.has(keyOf(task)) ? keyOf(other) === keyOf(task) : !oldKeys.has(keyOf(other));
    const at = unclaimed.findIndex(isSame);
    if (at >= 0) unclaimed.splice(at, 1);
    return at < 0 ? { text: task.text, mark: task.mark } : [];
  });
}

function entriesOf(source: string): Entry[] {
  // A section's body comes without its heading.
  const entries: Entry[] = [{ title: "", text: "", isRow: false }];
  let open = [{ indent: -1, entry: entries[0] }];
  let statusColumn = -1;
  const lines = readLines(source);
  for (const [index, { kind, raw, text: line, starts }] of lines.entries()) {
    if (kind === "row") {
      const cells = cellsOfRow(line).map((cell) => plainText(cell));
      const [first = "", second = ""] = cells;
      if (lines[index + 1]?.kind === "rule")
        statusColumn = cells.findIndex((cell) => /^(status|state|done)$/i.test(cell));
      else if (statusColumn >= 0 && ID.test(first)) {
        const mark = DONE_CELL.test(cells[statusColumn] ?? "") ? line : undefined;
        entries.push({ title: titleOf(first) || titleOf(second), text: line, isRow: true, mark });
      }
    }
    if (kind !== "heading" && kind !== "item" && kind !== "prose") continue;
    const text = proseOf(line);
    const indent = kind === "heading" ? -1 : raw.search(/\S/);
    if (kind !== "prose" || starts) open = open.filter((each) => each.indent < indent);
    if (kind === "heading" || (kind === "item" && !/^status:/i.test(text))) {
      const ticked = TICKED.test(line);
      const entry = {
        title: titleOf(text),
        text,
        isRow: false,
        ticked,
        mark: !ticked && isMarkedFinished(line) ? text : undefined,
      };
      entries.push(entry);
      open.push({ indent, entry });
    }
    const owner = open.at(-1)?.entry;
    if (owner && !owner.ticked) owner.mark ??= STATUS.exec(text)?.[0];
  }
  return entries;
}

function proseOf(line: string): string {
  return plainText(line.replace(/`[^`]{0,500}`/g, "code"));
}

function titleOf(text: string): string {
  return comparable(
    text
      .replace(ID, "")
      .replace(TITLE_MARK, "")
      .replace(/\bstatus:.*/i, ""),
  );
}
