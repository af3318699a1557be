import { checkList, checkTemplate, mistakeIf, type Registries } from "./check-names.js";
import { checkStage } from "./check-stage.js";
import type { Mistake, Path } from "./mistake.js";
import type { Agent, CrewDefinition } from "./schema.js";

/** An agent is a node of the graph, whose other nodes and state keys have these names. */
const RESERVED = new Set([
  ...["gate", "vote", "human_gate", "finish", "start", "runId", "ledger", "next", "ballots", "result"],
  ...["document", "brief", "set", "stage", "iteration", "attempt", "scores", "last", "passed"],
]);

/** Finds what the schema cannot: names that refer to nothing, and settings that cannot work together. */
export function checkCrew(crew: CrewDefinition, registries: Registries): Mistake[] {
  const stages = Object.keys(crew.stages);
  return [
    ...mistakeIf(stages.length === 0, ["stages"], "a crew needs at least one stage."),
    ...Object.entries(crew.inputs).flatMap(([name, { required }]) =>
      checkList(["inputs", name, "required"], "stage", Array.isArray(required) ? required : [], stages),
    ),
    ...Object.entries(crew.agents).flatMap(([name, agent]) => checkAgent(name, agent, crew)),
    ...Object.entries(crew.mcp).flatMap(([name, { command, url, env, headers }]) => [
      ...mistakeIf(!command === !url, ["mcp", name], "an MCP server needs either a command or a url."),
      ...checkAddress(["mcp", name, "url"], url, "Take it out."),
      ...checkHeaders(["mcp", name, "headers"], headers),
      ...env.flatMap((variable, index) => checkVariable(["mcp", name, "env", index], variable)),
    ]),
    ...Object.entries(crew.stages).flatMap(([name, stage]) => checkStage(name, stage, crew, registries)),
  ];
}

function checkAgent(name: string, agent: Agent, crew: CrewDefinition): Mistake[] {
  const path = ["agents", name];
  const variables = [...Object.keys(crew.inputs), "brief"];
  const servers = Object.keys(crew.mcp);
  // What tools a server has is known only once it runs.
  const tools = agent.tools.map((tool) => servers.find((server) => tool.startsWith(`${server}.`)) ?? tool);
  return [
    ...mistakeIf(RESERVED.has(name), path, `the graph keeps the name "${name}" for itself. Give the agent another.`),
    ...checkTemplate([...path, "prompt"], agent.prompt, variables),
    ...checkTemplate([...path, "shortPrompt"], agent.shortPrompt, variables),
    ...checkList([...path, "tools"], "tool", tools, [...Object.keys(crew.tools), ...servers, "search"]),
    ...checkAddress(
      [...path, "baseUrl"],
      agent.baseUrl,
      "Put it in an environment variable, and name that in apiKeyEnv.",
    ),
    ...checkVariable([...path, "apiKeyEnv"], agent.apiKeyEnv),
    ...checkHeaders([...path, "headers"], agent.headers),
  ];
}

/** A definition is stored with every run, so it may hold no key. These messages never repeat the value. */
function checkAddress(path: Path, address: string | undefined, advice: string): Mistake[] {
  if (address === undefined) return [];
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) return [{ path, message: "expected an http:// or https:// address." }];
  const inQuery = [...url.searchParams.keys()].some((key) => /key|token|secret|password|auth|^sig|^code$/i.test(key));
  const secret = url.username !== "" || url.password !== "" || inQuery || /\/sk-[\w-]{16}/.test(url.pathname);
  return mistakeIf(secret, path, `the address holds a key, which would be stored with every run. ${advice}`);
}

function checkHeaders(path: Path, headers: Record<string, string> = {}): Mistake[] {
  return Object.entries(headers).flatMap(([name, value]) =>
    mistakeIf(
      /auth|key|token|secret|password|cookie/i.test(name) && !/\$\{\w+\}/.test(value),
      [...path, name],
      `a key here would be stored with every run. Put it in an environment variable, and write \${NAME}.`,
    ),
  );
}

function checkVariable(path: Path, name: string | undefined): Mistake[] {
  const wrong = name !== undefined && !/^[a-z_]\w*$/i.test(name);
  return mistakeIf(wrong, path, "expected the name of an environment variable, not its value.");
}
