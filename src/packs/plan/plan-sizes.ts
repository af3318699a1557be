import type { Finding, Measure } from "../../crew/crew.js";
import { withoutMarkers } from "../../document/markers.js";
import { wordsOf } from "../../document/plain-text.js";
import { fieldIn } from "./labels.js";
import { readPlan } from "./read-plan.js";
import { findingsBySection, isOpen, nameOf, shareOf, type Task } from "./task.js";

type Size = "fits" | "large" | "huge";

const CREDIT = { fits: 1, large: 0.4, huge: 0, unknown: 0.5 };
export const SIZE_FIELD = /\b(?:complexity|size|estimate|effort):/i;
const NAMES: [Size, RegExp][] = [
  ["huge", /^(?:x{1,3}l|(?:extra|very|x)[ -](?:large|high)|huge)\b/i],
  ["large", /^(?:l|large|high)\b/i],
  ["fits", /^(?:xs|s|m|tiny|trivial|small|medium|low)\b/i],
];
const MOST_LINES = 300;

/** S and M earn all, as does L with a reason; L without one 0.4; no size 0.5; XL nothing. */
export const planSizes: Measure = ({ sections }) => {
  const findings: Finding[] = [];
  const unsized: Task[] = [];
  const plan = readPlan(sections);
  const credits = plan.tasks.filter(isOpen).map((task) => {
    const size = sizeOf(task);
    if (!size) unsized.push(task);
    else if (size !== "fits") {
      const message =
        size === "huge"
          ? `${nameOf(task)} is XL. Split it into S or M tasks that each deliver something.`
          : `${nameOf(task)} is L, with no reason given. Split it into S or M tasks, or say after its size why it is one piece.`;
      findings.push({ line: task.line.number, message });
    }
    return CREDIT[size ?? "unknown"];
  });
  const missing = findingsBySection(
    unsized,
    (names) => `No size for ${names}. Add "Size:" with S (a small change), M (a medium one) or L.`,
  );
  return { value: shareOf(credits, plan), findings: [...findings, ...missing] };
};

/** A task's own field comes before the overview table's. */
function sizeOf(task: Task): Size | undefined {
  const fields = task.notes.flatMap((note) => fieldIn(withoutMarkers(note.text, true), SIZE_FIELD) ?? []);
  const tag = /[[(](XS|S|M|L|XL|XXL)[\])]/.exec(task.notes[0]?.text ?? "")?.[1];
  for (const value of tag ? [...fields, tag] : fields) {
    const lines = /^\D{0,12}(?:\d{1,5} ?[-–] ?)?(\d[\d,]{0,6}) ?(?:lines|loc)\b/i.exec(value)?.[1];
    const counted = Number(lines?.replaceAll(",", "")) > MOST_LINES ? "large" : "fits";
    const size = NAMES.find(([, pattern]) => pattern.test(value))?.[0] ?? (lines ? counted : undefined);
    if (size) return size === "large" && hasReason(task, value) ? "fits" : size;
  }
  return undefined;
}

function hasReason(task: Task, value: string): boolean {
  const words = wordsOf(value).filter((word) => !/^(\d+|lines|loc|of|change|code|about|over)$/.test(word));
  return words.length > 3 || task.notes.some((note) => /^(?:reason|why l(?:arge)?|justification): \S/i.test(note.text));
}
