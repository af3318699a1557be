import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { z } from "zod";
import type { Crew, Tool } from "../crew/crew.js";
import { importOptional, messageOf, QuorateError } from "../errors.js";
import { abortable } from "../models/abortable.js";
import { fillHeaders } from "../models/headers.js";
import { redact } from "../models/redact.js";

/** A longer result would crowd out the document. The agent is told when one is cut. */
const LONGEST_RESULT = 12_000;

export interface Tools {
  of(agent: string): Tool[];
  close(): Promise<void>;
}

/** Starts the MCP servers that the agents name, and finds each agent's tools. */
export async function openTools({ definition, code, file }: Crew): Promise<Tools> {
  const named = Object.values(definition.agents).flatMap((agent) => agent.tools);
  const servers = Object.entries(definition.mcp).filter(([name]) => named.some((each) => each.split(".")[0] === name));
  const byName = new Map(Object.entries(code.tools).map(([name, tool]) => [name, [tool]]));
  if (named.includes("search") && !byName.has("search")) byName.set("search", await searchTools());
  const of = (agent: string): Tool[] => {
    const own = new Map(
      (definition.agents[agent]?.tools ?? []).flatMap((name) =>
        (byName.get(name) ?? []).map((tool) => [tool, name.split(".")[0]] as const),
      ),
    );
    const isShared = (tool: Tool): boolean => [...own.keys()].some((each) => each !== tool && each.name === tool.name);
    return [...own].map(([tool, owner]) => (isShared(tool) ? renamed(tool, `${owner}.${tool.name}`) : tool));
  };
  if (servers.length === 0) return { of, close: async () => {} };

  const { MultiServerMCPClient } = await importOptional(
    () => import("@langchain/mcp-adapters"),
    "An MCP server",
    "@langchain/mcp-adapters",
  );
  const cwd = file && existsSync(file) ? dirname(file) : undefined;
  const secrets: string[] = [];
  const connections = servers.map(([name, { command = "", args, env, url, headers }]) => {
    const filled = fillHeaders(headers);
    secrets.push(...filled.secrets);
    const handedOn = Object.fromEntries(Object.entries(process.env).filter(([variable]) => env.includes(variable)));
    return [
      name,
      url
        ? { url, headers: filled.headers }
        : { transport: "stdio", command, args, cwd, env: handedOn, stderr: "ignore" },
    ];
  });
  const client = new MultiServerMCPClient({
    mcpServers: Object.fromEntries(connections),
    prefixToolNameWithServerName: false,
  });
  try {
    for (const [name] of servers) {
      const tools: Tool[] = await client.getTools(name);
      byName.set(name, tools);
      for (const tool of tools) byName.set(`${name}.${tool.name}`, [tool]);
    }
    const unknown = named.find((name) => !byName.has(name));
    if (unknown) throw new Error(`there is no tool ${unknown}; there are ${[...byName.keys()].join(", ")}`);
  } catch (cause) {
    await client.close();
    throw new QuorateError(
      "invalid_crew",
      `The crew's MCP servers cannot be used: ${redact(messageOf(cause), secrets)}`,
      {
        cause: secrets.length > 0 ? undefined : cause,
      },
    );
  }
  return { of, close: () => client.close() };
}

/** An agent picks a tool by its name, so two of one name must be told apart. */
function renamed(tool: Tool, name: string): Tool {
  const { description, schema } = tool;
  return { name, description, schema, invoke: (input, options) => tool.invoke(input, options) };
}

export async function runTool(
  tool: Tool,
  input: string,
  signal: AbortSignal,
): Promise<{ text: string; failed: boolean }> {
  try {
    const result = await abortable(signal, () => tool.invoke(JSON.parse(input || "{}") as never, { signal }));
    const text = redact(typeof result === "string" ? result : (JSON.stringify(result) ?? ""));
    const note = `\n(The result is cut here: it has ${text.length} characters.)`;
    return { text: text.length > LONGEST_RESULT ? text.slice(0, LONGEST_RESULT) + note : text, failed: false };
  } catch (error) {
    return { text: `The tool failed: ${redact(messageOf(error))}`, failed: true };
  }
}

/** Web search, where one is configured. */
async function searchTools(): Promise<Tool[]> {
  const search = (await import("../sources/search.js")).configuredSearch();
  if (!search) return [];
  const schema = z.object({ query: z.string() });
  const invoke: Tool["invoke"] = async (input, options) => {
    const { results } = await search(schema.parse(input).query, options?.signal ?? AbortSignal.timeout(60_000));
    return results.map(({ title, url, snippet }) => `- ${title} (${url}): ${snippet}`).join("\n") || "No results.";
  };
  return [
    { name: "search", description: "Searches the web, for evidence on a market and its alternatives.", schema, invoke },
  ];
}
