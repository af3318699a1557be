import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as library from "../../src/index.js";
import * as testing from "../../src/testing/index.js";
import { quorate } from "../support/cli.js";
import { crewServer } from "../support/crew-server.js";
import { PID_WITHOUT_MARKET } from "../support/documents.js";
import { scratch } from "../support/scratch.js";

const PINNED = new URL("surface.txt", import.meta.url);

/** The paths of a JSON value's fields, two levels deep. */
function fields(name, value, depth = 2) {
  const object = Array.isArray(value) ? value[0] : value;
  if (depth === 0 || typeof object !== "object" || object === null) return [];
  return Object.entries(object).flatMap(([key, each]) => [
    `${name}.${key}`,
    ...fields(`${name}.${key}`, each, depth - 1),
  ]);
}

function crewKeys(schema) {
  if (typeof schema !== "object" || schema === null) return [];
  return [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(crewKeys)];
}

async function surface() {
  const { env } = await crewServer({
    analyse: {},
    review: {},
    write: ({ current }) => current || "[open question: Who?]",
  });
  const options = { cwd: scratch({ "pid.md": PID_WITHOUT_MARKET }), env };
  const json = async (...args) => (await quorate([...args, "--json"], options)).json();
  const names = Object.keys({ ...library, ...testing }).map((name) => `export ${name}`);
  const help = (await quorate(["--help"], options)).stdout;
  for (const [, command] of help
    .split("Commands:")[1]
    .split("\n\n")[0]
    .matchAll(/^ {2}(?!help)(\w+)/gm)) {
    const { stdout } = await quorate([command, "--help"], options);
    names.push(...[...stdout.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)].map(([, flag]) => `command ${command} ${flag}`));
  }
  const run = await json("run", "pid", "pid.md");
  names.push(
    ...fields("json run", run),
    ...fields("json run.pending.questions", run.pending.questions),
    ...fields("json score", await json("score", "pid.md")),
    ...fields("json checkpoints", await json("checkpoints", run.runId), 1),
    ...fields("json report", await json("report", run.runId), 1),
    ...fields("json diff", await json("diff", run.runId), 1),
    ...crewKeys(JSON.parse(readFileSync("crew.schema.json", "utf8"))).map((key) => `crew ${key}`),
  );
  return [...new Set(names)].sort();
}

// QUORATE_TEST_PIN=1 adds what is new to surface.txt. Nothing is ever taken out of it.
test("the public exports, flags, JSON fields and crew keys are those that are pinned", async () => {
  const now = await surface();
  const read = () => readFileSync(PINNED, "utf8").split(/\r?\n/).filter(Boolean);
  if (process.env.QUORATE_TEST_PIN) writeFileSync(PINNED, `${[...new Set([...read(), ...now])].sort().join("\n")}\n`);
  expect(now).toEqual(read());
});
