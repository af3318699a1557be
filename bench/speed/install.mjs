// Installs the peers on first use. Delete bench/speed/.cache to install them afresh.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

const here = import.meta.dirname;
const cache = join(here, ".cache");

function run(command, args, options = {}) {
  try {
    execFileSync(command, args, { stdio: ["ignore", 2, 2], ...options });
  } catch (cause) {
    throw new Error(cause.code === "ENOENT" ? `Install ${command}, then try again.` : `${command} failed.`, { cause });
  }
}

/** Does the work unless it was finished before from the same inputs. */
function once(name, inputs, work, present = true) {
  const stamp = join(cache, `${name}.installed`);
  const wanted = createHash("sha256").update(inputs).digest("hex");
  if (present && existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  console.error(`Installing ${name}…`);
  mkdirSync(cache, { recursive: true });
  work();
  writeFileSync(stamp, wanted);
}

/** Mastra asks for Node 22.13, and `module.registerHooks` came with 22.15. */
function recentNode() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 15)) return process.execPath;
  const prefix = join(cache, "node");
  once("node", "22", () => run("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", "nodejs=22"]));
  return join(prefix, "bin/node");
}

/** Returns the Node for which the packages are built. */
export function installNodePeers() {
  const node = recentNode();
  const [cwd, prefix] = [dirname(here), dirname(dirname(node))];
  const env = { ...process.env, PATH: `${dirname(node)}${delimiter}${process.env.PATH}` };
  if (existsSync(join(prefix, "include/node"))) env.npm_config_nodedir = prefix;
  const inputs = `${execFileSync(node, ["--version"])}${readFileSync(join(cwd, "package-lock.json"))}`;
  const present = existsSync(join(cwd, "node_modules"));
  once("mastra", inputs, () => run("npm", ["ci", "--no-audit", "--no-fund"], { cwd, env }), present);
  return node;
}

/** Returns the Python that has CrewAI. */
export function installCrewAi() {
  const [venv, requirements] = [join(cache, "venv"), join(here, "contestants/requirements.txt")];
  const python = join(venv, "bin/python");
  once("crewai", readFileSync(requirements), () => {
    run("python3", ["-m", "venv", "--clear", venv]);
    run(python, ["-m", "pip", "install", "--quiet", "--no-compile", "-r", requirements]);
  });
  return python;
}
