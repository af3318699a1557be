import { execFile } from "node:child_process";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { scratch } from "../support/scratch.js";

/** A user's project with the examples in it and this build of Quorate installed. */
export function project(files = {}) {
  const cwd = scratch({
    "package.json": '{ "type": "module" }',
    "node_modules/quorate/package.json": readFileSync("package.json"),
    ...files,
  });
  symlinkSync(process.env.QUORATE_TEST_DIST ?? "", join(cwd, "node_modules/quorate/dist"));
  symlinkSync(resolve("node_modules/@langchain"), join(cwd, "node_modules/@langchain"));
  symlinkSync(resolve("node_modules/zod"), join(cwd, "node_modules/zod"));
  cpSync("examples", join(cwd, "examples"), { recursive: true });
  const node = async (args: string[], env = {}) =>
    (await promisify(execFile)(process.execPath, args, { cwd, env: { ...process.env, ...env } })).stdout;
  return { cwd, node };
}
