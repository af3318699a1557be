import { onTestFinished, vi } from "vitest";
import { chooseModel, type ModelChoice } from "../../src/models/choose-model.js";
import { ballot, callerWith, open, request } from "../models/calling.js";
import { startStandIn } from "./stand-in.js";

export function setEnv(env: Record<string, string>) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** A stand-in, with its variables set until the test ends. */
export async function standIn(provider, answer: (prompt: string) => unknown = () => ballot, options = {}) {
  const server = await startStandIn(provider, answer, options);
  onTestFinished(server.close);
  setEnv(server.env);
  return server;
}

/** One call to the model that these options choose. */
export async function callOnce(options: ModelChoice, changes = {}, notices: string[] = []) {
  return callerWith().call(await open(chooseModel(options), notices), request(changes), 1);
}
