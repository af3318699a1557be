import { statSync } from "node:fs";

/** Adds the settings of `.env` in the current folder to those that the environment lacks. */
export async function loadEnvFile(): Promise<void> {
  // A folder of that name is someone's Python environment.
  if (!statSync(".env", { throwIfNoEntry: false })?.isFile()) return;
  const [{ parse }, { readText }] = await Promise.all([import("dotenv"), import("../document/decode.js")]);
  const settings = parse(readText(".env").text.replace(/^\ufeff/, ""));
  for (const [name, value] of Object.entries(settings)) if (value) process.env[name] ??= value;
}
