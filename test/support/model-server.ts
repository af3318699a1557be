import { onTestFinished } from "vitest";
import { startModelServer as start } from "./serve-model.js";

export type { ModelHandler, ModelRequest } from "./serve-model.js";
export { completion, cutOff, httpError, refusal, reset, stall, withoutUsage } from "./serve-model.js";

/** A model server that closes when the test ends. One started outside a test is the caller's to close. */
export async function startModelServer(...args: Parameters<typeof start>) {
  const server = await start(...args);
  try {
    onTestFinished(server.close);
  } catch {
    // Vitest throws outside a test, as in beforeAll.
  }
  return server;
}
