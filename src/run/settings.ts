import { resolve } from "node:path";
import { z } from "zod";
import { QuorateError } from "../errors.js";
import { redact } from "../models/redact.js";
import type { RunSettings } from "../store/store.js";
import { millisecondsOf } from "./duration.js";
import type { DriveOptions } from "./options.js";

/** Stands in the stored settings for a model object. */
export const GIVEN_AS_CODE = "(code)";

/** Stands in the stored settings for a server's address that holds a key. */
export const WITHHELD = "(withheld)";

const whole = z.number().int().positive().optional();
const price = z.number().nonnegative();
const limits = z.object({
  maxIterations: whole,
  maxTokens: whole,
  contextWindow: whole,
  words: whole,
  editing: z.enum(["document", "sections"]).optional(),
  maxCost: z.number().positive().optional(),
  prices: z.record(z.string(), z.object({ input: price, output: price })).optional(),
});

/** The stored settings, overridden by the options that are given. Keys, and URLs that hold one, are never stored. */
export function settingsWith(stored: RunSettings, options: DriveOptions): RunSettings {
  const { model, baseUrl, small, timeout, pause, unattended, force, out, install } = options;
  const checked = limits.safeParse({
    ...options,
    editing: options.editing ?? stored.editing ?? (process.env.QUORATE_EDITING || undefined),
    prices: options.prices ?? stored.prices ?? pricesFromEnvironment(),
  });
  if (!checked.success) throw new QuorateError("invalid_option", z.prettifyError(checked.error));
  if (timeout !== undefined) millisecondsOf(timeout);
  const given: Partial<RunSettings> = {
    ...checked.data,
    model: typeof model === "object" ? GIVEN_AS_CODE : model,
    baseUrl: baseUrl && (redact(baseUrl) === baseUrl ? baseUrl : WITHHELD),
    small,
    timeout,
    pause,
    unattended,
    out: out && resolve(out),
    install: install && resolve(install),
  };
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  // `force` and `attended` apply to this call, and are not carried over from the last.
  return { ...stored, ...Object.fromEntries(defined), force, attended: options.onPause !== undefined };
}

function pricesFromEnvironment(): unknown {
  try {
    return process.env.QUORATE_PRICES ? JSON.parse(process.env.QUORATE_PRICES) : undefined;
  } catch (cause) {
    const example = '{"my-model":{"input":0.25,"output":2}}';
    throw new QuorateError("invalid_option", `QUORATE_PRICES must be JSON, such as ${example}.`, { cause });
  }
}
