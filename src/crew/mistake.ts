import { isAbsolute, relative } from "node:path";
import { distance } from "fastest-levenshtein";
import { QuorateError } from "../errors.js";

export type Path = readonly (string | number)[];

/** Something wrong in a crew, at a path into its merged data. */
export interface Mistake {
  path: Path;
  message: string;
}

/** A mistake, traced to where it was written. */
export interface Located {
  file?: string;
  line?: number;
  message: string;
}

const SHOWN = 30;

export function nearest(name: string, valid: readonly string[]): { name: string; close: boolean } | undefined {
  const word = name.slice(0, 100).toLowerCase();
  const ranked = valid.map((other) => ({ name: other, gap: distance(word, other.toLowerCase()) }));
  const best = ranked.sort((a, b) => a.gap - b.gap)[0];
  return best && { name: best.name, close: best.gap <= Math.max(2, word.length / 3) };
}

/** Says that a name is unknown, and gives the nearest valid one. */
export function unknownName(kind: string, name: string, valid: readonly string[]): string {
  const best = nearest(name, valid);
  const start = `unknown ${kind} "${name.slice(0, 100)}".`;
  if (!best) return `${start} There is none to choose from.`;
  if (best.close) return `${start} Did you mean "${best.name}"?`;
  return `${start} The nearest is "${best.name}"${valid.length > 1 ? `, of: ${valid.join(", ")}` : ""}.`;
}

export function crewError(mistakes: readonly Located[], cause?: unknown): QuorateError {
  const sorted = mistakes.toSorted(
    (a, b) => (a.file ?? "").localeCompare(b.file ?? "") || (a.line ?? 0) - (b.line ?? 0),
  );
  const lines = [...new Set(sorted.map((mistake) => `${placeOf(mistake)}${mistake.message}`))];
  const shown = lines.length > SHOWN ? [...lines.slice(0, SHOWN), `and ${lines.length - SHOWN} more`] : lines;
  const message = lines.length === 1 ? lines : [`The crew has ${lines.length} mistakes:`, ...shown];
  return new QuorateError("invalid_crew", message.join("\n  "), { cause });
}

function placeOf({ file, line }: Located): string {
  if (!file) return "";
  const near = relative(process.cwd(), file);
  return `${near.startsWith("..") || isAbsolute(near) ? file : near}${line ? `:${line}` : ""}: `;
}
