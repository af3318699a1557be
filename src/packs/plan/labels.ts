import { wordsOf } from "../../document/plain-text.js";

/** What a heading or a label announces. An aside's checkboxes are not tasks. */
export type Role = "tasks" | "criteria" | "requirements" | "aside";

const ROLES: [Role, RegExp][] = [
  ["tasks", /^(implementation |remaining )?(tasks?( list| breakdown)?|to ?dos?|work items|action items|steps)$/],
  [
    "criteria",
    /^((acceptance|success|exit|completion) (criteria|criterion|tests?)|acceptance|ac|criteria|done( when)?|definition of done|(verification|validation)( gate| steps| checklist)?|verify|checkpoint|(independent )?test|expected( result| output| outcome)?)$/,
  ],
  ["requirements", /^((v1|mvp|functional|non functional|product|business) )?(requirements|user stories)$/],
  [
    "aside",
    /^(prerequisites|(open )?questions|out of scope|(non )?goals|risks( and mitigations| mitigations)?|assumptions|references|future work|(review|quality) (checklist|gates))$/,
  ],
];

export function roleOf(title: string): Role | undefined {
  if (title.length > 80) return undefined;
  const words = wordsOf(title.replace(/\([^()]*\)/g, ""))
    .join(" ")
    .replace(/^(\d+ )+/, "");
  return ROLES.find(([, pattern]) => pattern.test(words))?.[0];
}

/** Reads "Label: value" at the start of a line. */
export function labelOf(text: string): { label: string; value: string } | undefined {
  const match = /^([^:.]{2,40}):(?: |$)/.exec(text);
  return match?.[1] ? { label: match[1], value: text.slice(match[0].length).trim() } : undefined;
}

/** The values of a field, of which several may share a line: "Size: S | Depends on: 2". */
export function fieldIn(text: string, field: RegExp): string | undefined {
  const match = field.exec(text);
  if (!match) return undefined;
  const value = text.slice(match.index + match[0].length, match.index + 1000);
  return value.split(/[|·]|\b(?:size|complexity|requirements?|depends on|done when|acceptance criteria):/i)[0]?.trim();
}
