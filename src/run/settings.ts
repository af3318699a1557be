import { resolve } from "node:path";
import { z } from "zod";
import { QuorateError } from "../errors.js";
import { destinationOf } from "../models/choose-model.js";
import { namesVariable } from "../models/headers.js";
import { redact } from "../models/redact.js";
import type { ModelOptions } from "../models/types.js";
import { hash } from "../store/hash.js";
import type { RunSettings } from "../store/store.js";
import { millisecondsOf } from "./duration.js";
import type { DriveOptions } from "./options.js";

/** Stands in the stored settings for a model object. */
export const GIVEN_AS_CODE = "(code)";

/** Stands in the stored settings for a server's address that holds a key, and for a header that may. */
export const WITHHELD = "(withheld)";

const whole = z.number().int().positive().optional();
const price = z.number().nonnegative();
const rates = z.object({
  input: price,
  output: price,
  cachedInput: price.optional(),
  cacheWrite: price.optional(),
  reasoning: price.optional(),
});
const limits = z.object({
  maxIterations: whole,
  maxTokens: whole,
  contextWindow: whole,
  maxOutputTokens: whole,
  reasoning: z.enum(["none", "minimal", "low", "medium", "high", "xhigh", "max"]).optional(),
  headers: z
    .record(
      z.string(),
      z.string().transform((value) => (namesVariable(value) ? value : WITHHELD)),
    )
    .optional(),
  words: whole,
  editing: z.enum(["document", "sections"]).optional(),
  maxCost: z.number().positive().optional(),
  prices: z.record(z.string(), rates).optional(),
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
    headersFor: options.headers && serverHash(stored, options),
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

/** The stored headers that are for another server than the one that the run uses now. */
export function foreignHeaders(stored: RunSettings, given: ModelOptions): string[] {
  return stored.headers && stored.headersFor !== serverHash(stored, given) ? Object.keys(stored.headers) : [];
}

/** A hash, since an address from the environment may hold a key. */
function serverHash(stored: RunSettings, given: ModelOptions): string {
  return hash(destinationOf({ model: given.model ?? stored.model, baseUrl: given.baseUrl ?? stored.baseUrl }));
}

function pricesFromEnvironment(): unknown {
  try {
    return process.env.QUORATE_PRICES ? JSON.parse(process.env.QUORATE_PRICES) : undefined;
  } catch (cause) {
    const example = '{"my-model":{"input":0.25,"output":2}}';
    throw new QuorateError("invalid_option", `QUORATE_PRICES must be JSON, such as ${example}.`, { cause });
  }
}
