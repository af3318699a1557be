import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { onTestFinished } from "vitest";

export interface CliOptions {
  cwd: string;
  env?: Record<string, string>;
  /** For a process that will be stopped: in a shared group, it is hung up on when the shell behind the tests exits. */
  detached?: boolean;
}

const main = () => join(process.env.QUORATE_TEST_DIST ?? "", "cli/main.js");

/** `quorate(["runs", "--json"], { cwd })`, in a process of its own, to its end. */
export function quorate(args: string[], options: CliOptions) {
  return startQuorate(args, options).done;
}

/** The command while it runs. It is killed, if need be, when the test ends. */
export function startQuorate(args: string[], { cwd, env, detached }: CliOptions) {
  const child = spawn(process.execPath, [main(), ...args], {
    cwd,
    env: environment(env),
    detached,
    stdio: ["ignore", "pipe", "pipe"],
  });
  return watch(child);
}

/** Whether `script` from util-linux is here to give a command a terminal. */
export const hasTerminal = /util-linux/.test(spawnSync("script", ["--version"], { encoding: "utf8" }).stdout ?? "");

/** The command on a real pseudo-terminal. Both its streams arrive as `stdout`. */
export function startInTerminal(args: string[], { cwd, env }: CliOptions) {
  const line = [process.execPath, main(), ...args].map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  const child = spawn("script", ["-qefc", `stty cols 200 rows 50; exec ${line}`, "/dev/null"], {
    cwd,
    env: environment({ TERM: "xterm-256color", SHELL: "/bin/sh", ...env }),
  });
  // Keys typed as the command ends go nowhere, as on a real terminal.
  child.stdin.on("error", () => {});
  return { ...watch(child), type: (keys: string) => void child.stdin.write(keys) };
}

function environment(extra: CliOptions["env"]) {
  const { npm_command: _, ...inherited } = process.env;
  return { ...inherited, ...extra };
}

function watch(child: ChildProcess) {
  const output = { stdout: "", stderr: "", both: "" };
  let [seen, ended] = [0, false];
  let wake = () => {};
  for (const name of ["stdout", "stderr"] as const) {
    child[name]?.setEncoding("utf8").on("data", (text) => {
      output[name] += text;
      output.both += text;
      wake();
    });
  }
  const done = new Promise<number | null>((resolve) => child.on("close", resolve)).then((code) => {
    ended = true;
    wake();
    return { code, stdout: output.stdout, stderr: output.stderr, json: () => JSON.parse(output.stdout) };
  });
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await done;
  });

  /** Waits for text that comes after whatever was last waited for. */
  async function waitFor(text: string) {
    for (;;) {
      const screen = stripVTControlCharacters(output.both);
      const at = screen.indexOf(text, seen);
      if (at >= 0) {
        seen = at + text.length;
        return;
      }
      if (ended) throw new Error(`The command ended without printing "${text}":\n${screen}`);
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
  }
  return { child, done, waitFor };
}
