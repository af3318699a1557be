import { once } from "node:events";
import { type Command, InvalidArgumentError } from "commander";
import { interruptSignal } from "../exit.js";
import {
  type LimitFlags,
  limitFlags,
  type ModelFlags,
  modelFlags,
  type StoreFlags,
  storeFlag,
  withFlags,
} from "../flags.js";
import { print, printNote } from "../terminal.js";

type Flags = Pick<StoreFlags, "store"> & ModelFlags & LimitFlags & { port?: number };

export function studioCommand(program: Command): void {
  withFlags(program.command("studio"), modelFlags, limitFlags, storeFlag)
    .description("start, watch and review runs in your browser")
    .option("--port <n>", "the port on 127.0.0.1 (default: a free one)", portNumber)
    .action(async (flags: Flags) => {
      const interrupted = once(interruptSignal(), "abort");
      const { withStore } = await import("../../store/open-store.js");
      const { startStudio } = await import("../../studio/server.js");
      await withStore(flags.store, async (store) => {
        const studio = await startStudio({ ...flags, store, folder: process.cwd() });
        print(`${studio.url}\n`);
        printNote(
          "Open this address in your browser. It is the key to your runs, so keep it to yourself. Ctrl-C stops.",
        );
        await interrupted;
        await studio.close();
      });
    });
}

function portNumber(value: string): number {
  if (!/^\d{1,5}$/.test(value) || Number(value) > 65_535) throw new InvalidArgumentError("It must be 0 to 65535.");
  return Number(value);
}
