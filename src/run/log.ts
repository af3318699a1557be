import { appendFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { Writable } from "node:stream";
import type { RunEvent } from "./events.js";
import type { DriveOptions } from "./options.js";

type Logger = NonNullable<DriveOptions["logger"]>;

const loggers = new Map<string, Logger>();

/** Writes JSON lines to QUORATE_LOG, or else to `quorate.log` beside a SQLite store. */
export async function defaultLogger(store: string): Promise<Logger | undefined> {
  const path = process.env.QUORATE_LOG || (isAbsolute(store) ? join(dirname(store), "quorate.log") : undefined);
  if (!path) return undefined;
  const { default: winston } = await import("winston");
  // Appending at once leaves no open file behind, and loses no record to a kill.
  const stream = new Writable({
    write(line, _, done) {
      try {
        appendFileSync(path, line);
      } catch {
        // The store holds every record too, so a log that cannot be written must not end the run.
      }
      done();
    },
  });
  const logger = loggers.get(path) ?? winston.createLogger({ transports: new winston.transports.Stream({ stream }) });
  loggers.set(path, logger);
  return logger;
}

/** Gates, votes, rollbacks and exits each make one record. */
export function log(logger: Logger | undefined, event: RunEvent): void {
  const { type, runId: run, time } = event;
  if (event.type === "gate") {
    const { stage: gate, agent, iteration, attempt, checks: thresholds, refusals, next, strategies } = event;
    const result = event.passed ? "passed" : "failed";
    const strategy = strategies.join(", ") || null;
    logger?.info(type, { time, run, gate, agent, iteration, attempt, thresholds, refusals, result, next, strategy });
  } else if (["ballot", "vote", "rollback", "exit", "model:error"].includes(type)) {
    const { type: _, runId: __, message: why, ...rest } = { message: undefined, ...event };
    logger?.info(type, { run, ...rest, why });
  }
}
