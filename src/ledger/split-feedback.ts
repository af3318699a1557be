import type { Priority } from "../crew/crew.js";

const PREFIX = /^(must|should|could):\s*/i;
const WISH =
  /^((?:it |this |we |please )?(?:also |still )?(?:needs?|add|include|cover|describe|explain|support|missing)) (.+)$/i;

/** A person's free text as separate items. A `must:`, `should:` or `could:` prefix holds to the end of its line. */
export function splitFeedback(text: string): { text: string; priority: Priority }[] {
  return text
    .split(/[\r\n]+|(?<=[\s,;.])(?=(?:must|should|could):)/i)
    .map((line) => line.replace(/^\s*(?:[-*•]|\d{1,2}[.)])\s+/, "").trim())
    .flatMap((line) => {
      const priority = (PREFIX.exec(line)?.[1]?.toLowerCase() ?? "should") as Priority;
      const clauses = line.replace(PREFIX, "").split(/;(?: |$)/);
      return clauses
        .flatMap((clause) => listed(clause.trim().replace(/,$/, "")))
        .map((item) => ({ text: item, priority }));
    })
    .filter((item) => /[\p{L}\p{N}]/u.test(item.text));
}

/** "needs sorting, filtering and column resize" is three wishes. Longer clauses are one thought, and stay whole. */
function listed(clause: string): string[] {
  const [, verb, rest = ""] = WISH.exec(clause.replace(/\.$/, "")) ?? [];
  const parts = rest.split(/,? and |, /);
  const isList =
    rest.includes(", ") && parts.every((part) => part.split(" ").length <= 3 && !/^(not|but|so) /.test(part));
  return verb && isList ? parts.map((part) => `${verb} ${part}`) : [clause];
}
