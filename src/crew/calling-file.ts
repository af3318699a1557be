import { isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";

/** Where the running function `callee` was called from, if that is in a file. */
export function callingFile(callee: (...args: never[]) => unknown): { file?: string; line?: number } {
  const trace: { stack?: string } = {};
  Error.captureStackTrace(trace, callee);
  const frame = String(trace.stack).split("\n")[1] ?? "";
  const [, place, line] = /^ +at (?:async )?(?:[^(/\\]{1,200} \()?(.{1,4096}):(\d+):\d+\)?$/.exec(frame) ?? [];
  const file = place?.startsWith("file://") ? fileURLToPath(place) : place;
  return file && isAbsolute(file) ? { file, line: Number(line) } : {};
}
