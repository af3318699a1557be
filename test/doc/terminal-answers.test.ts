import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hasTerminal, startInTerminal } from "../support/cli.js";
import { crewServer } from "../support/crew-server.js";
import { scratch } from "../support/scratch.js";
import { DRAFTING } from "./drafting.js";

test.skipIf(!hasTerminal)(
  "the terminal shows an answer in its sentence, which can be reworded before it is final",
  async () => {
    const write = (call) =>
      call.section === "states" ? "A page has [open question: How many?] rows." : DRAFTING.write(call);
    const { env, calls } = await crewServer({ ...DRAFTING, write });
    const cwd = scratch({});
    const command = ["run", "doc", "--brief", "A table", "--out", "table.md", "--store", "memory"];
    const terminal = startInTerminal(command, { cwd, env: { ...env, LANG: "C.UTF-8" } });
    const [DOWN, ENTER] = ["\x1b[B", "\r"];
    const type = async (shown, keys) => {
      await terminal.waitFor(shown);
      terminal.type(keys);
    };
    await type("● Answer 1 question", ENTER);
    const spent = calls.length;
    await type("(1/1) How many?", `250${ENTER}`);
    await terminal.waitFor("A page has 250 rows.");
    await type("● Have the writer", DOWN);
    await type("● Approve it like this", DOWN);
    await type("● Reword a sentence", ENTER);
    await type("Your wording", ` No more.${ENTER}`);
    await type("● Have the writer", DOWN);
    await type("● Approve it like this", ENTER);

    expect((await terminal.done).code).toBe(0);
    expect(readFileSync(join(cwd, "table.md"), "utf8")).toContain("\nA page has 250 rows. No more.\n");
    expect(calls).toHaveLength(spent);
  },
);
