import { Console } from "node:console";
import type { Command } from "commander";
import { interruptSignal } from "../exit.js";
import { type ModelFlags, modelFlags, repeated, storeFlag, withFlags } from "../flags.js";

export function mcpCommand(program: Command): void {
  const command = program
    .command("mcp")
    .description("serve a coding agent over stdio, with tools confined to this folder")
    .option("--crew <file>", "a crew file to offer beside the built-in crews (repeatable)", repeated);
  withFlags(command, storeFlag, modelFlags).action(
    async ({ crew = [], ...flags }: ModelFlags & { crew?: string[]; store?: string }) => {
      // Standard output carries the protocol, so what a crew's own code logs must go elsewhere.
      globalThis.console = new Console(process.stderr);
      const [{ StdioServerTransport }, { createMcpServer }] = await Promise.all([
        import("@modelcontextprotocol/sdk/server/stdio.js"),
        import("../../mcp/server.js"),
      ]);
      const server = await createMcpServer({ ...flags, crewFiles: crew, version: program.version() ?? "" });
      // Closing cancels the calls under way, and their runs can be resumed.
      const close = (): void => void server.close();
      process.stdin.once("end", close);
      interruptSignal().addEventListener("abort", close);
      await server.connect(new StdioServerTransport());
    },
  );
}
