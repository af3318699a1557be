import { playScript, type Script } from "../../src/testing/script.js";
import { httpError, startModelServer } from "./model-server.js";

/** A script behind a real OpenAI-compatible server. Spread `options` into runCrew, or give `env` to a process. */
export async function crewServer(script: Script) {
  const { calls, answer } = playScript(script);
  const server = await startModelServer(({ user }) =>
    answer(user).catch((error) => httpError(401, { error: { message: error.message } })),
  );
  // As with scriptedModel, a script without `revise` is for editing by section.
  const editing = Object.keys(script).some((key) => key.endsWith("revise")) ? "document" : "sections";
  return {
    ...server,
    calls,
    options: { baseUrl: server.url, model: "scripted", editing },
    env: { OPENAI_BASE_URL: server.url, QUORATE_MODEL: "scripted", QUORATE_EDITING: editing },
  };
}
