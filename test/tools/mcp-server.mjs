// A real MCP server over stdio, with made-up figures.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "stats", version: "1.0.0" });
const says = (text) => ({ content: [{ type: "text", text }] });
const { STATS_REGION, STATS_PRIVATE = "nothing" } = process.env;

server.registerTool("usage", { description: "Counts uses.", inputSchema: { feature: z.string() } }, ({ feature }) =>
  says(`${feature} had 8,412 uses in ${STATS_REGION}. Also given: ${STATS_PRIVATE}. Process ${process.pid}.`),
);
server.registerTool("broken", { description: "Always fails." }, () => ({ ...says("Error 7731."), isError: true }));
await server.connect(new StdioServerTransport());
