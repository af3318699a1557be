import type { RunRecord } from "../store/store.js";
import type { RunTrace } from "./run-trace.js";

/** Where every copy of version 1 of OpenTelemetry's API keeps what the program has registered. */
const REGISTRY = Symbol.for("opentelemetry.js.api.1");

/** Undefined unless the program has registered a tracer provider. Until it has, not even the API is loaded. */
export async function startTrace(run: RunRecord): Promise<RunTrace | undefined> {
  if (!Reflect.get(globalThis, REGISTRY)?.trace) return undefined;
  const { RunTrace } = await import("./run-trace.js");
  return new RunTrace(run);
}
