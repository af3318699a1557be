import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { openTools, runTool } from "../../src/run/tools.js";
import { setEnv } from "../providers/setup.js";
import { panelCrew } from "../support/runs.js";

test("an MCP server over HTTP gets a header from a variable", async () => {
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== "Bearer made-up-pass") return response.writeHead(401).end();
    const mcp = new McpServer({ name: "stats", version: "1.0.0" });
    mcp.registerTool("usage", { description: "Counts." }, () => ({ content: [{ type: "text", text: "8,412" }] }));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await mcp.connect(transport);
    await transport.handleRequest(request, response);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const role = { prompt: "You work on release notes." };
  const stats = {
    url: `http://127.0.0.1:${server.address().port}/mcp`,
    headers: { Authorization: `Bearer \${STATS_PASS}` },
  };
  const crew = await panelCrew(
    {},
    { agents: { writer: { ...role, tools: ["stats"] }, a: role, b: role, c: role }, mcp: { stats } },
  );

  await expect(openTools(crew)).rejects.toThrow("set STATS_PASS");
  setEnv({ STATS_PASS: "made-up-pass" });
  const tools = await openTools(crew);
  onTestFinished(tools.close);
  expect(await runTool(tools.of("writer")[0], "{}", new AbortController().signal)).toEqual({
    text: "8,412",
    failed: false,
  });
});
