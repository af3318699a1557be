import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { quorate, startQuorate } from "../support/cli.js";
import { crewServer } from "../support/crew-server.js";
import { httpError, startModelServer } from "../support/model-server.js";
import { scratch } from "../support/scratch.js";
import { ADDED, CREW, IDEA, notesScript } from "./scripts.js";

// A test starts up to ten processes, one after another.
vi.setConfig({ testTimeout: 300_000 });

const RUN = ["run", "crew.yaml", "idea.md"];

async function setUp(script = notesScript(true)) {
  const server = await crewServer(script);
  const cwd = scratch({ "crew.yaml": CREW, "idea.md": IDEA });
  return { server, cwd, at: { cwd, env: server.env }, read: (name: string) => readFileSync(join(cwd, name), "utf8") };
}

describe("quorate run", () => {
  it("refines a file beside itself, with progress on stderr and a summary on stdout that stays text", async () => {
    const script = notesScript(true, {
      "critic.review": [
        { feedback: [{ section: "users", text: "Say more." }], reason: "Thin.\x1b[2J" },
        { yes: true, vote: "complete", objections: ["Nobody \x1b]0;title\x07asked\x9b31m for it."] },
      ],
    });
    const { at, read } = await setUp(script);
    const { code, stdout, stderr } = await quorate([...RUN, "--store", "my runs.db"], at);

    expect(code).toBe(0);
    expect(read("idea.md")).toBe(IDEA);
    expect(read("idea.refined.md")).toContain(ADDED);
    expect(stderr).toContain("Iteration 1 of 1\n  redoing Users; keeping 2 sections");
    expect(stderr).toContain("critic votes continue: Thin.\n");
    expect(stdout).toContain("Accepted (quality_threshold)");
    expect(stdout).toMatch(/clarity +0 +100 +100 +met/);
    expect(stdout).toContain("1. Nobody asked for it.");
    expect(stdout).toMatch(/quorate report \w+ --store 'my runs.db'/);
    expect(stdout + stderr).not.toContain("\x1b");
  });

  it("prints one JSON object, exits with 1 on a stop only with --strict, and goes on under a higher limit", async () => {
    const { at } = await setUp(notesScript(false));
    const first = await quorate([...RUN, "--json", "--strict"], at);
    const result = first.json();

    expect(first.code).toBe(1);
    expect(result).toMatchObject({
      crew: "notes",
      status: "stopped",
      exitReason: "max_iterations",
      iterations: 1,
      scores: { overall: 0, clarity: 0 },
      output: "idea.refined.md",
      usage: { calls: 3 },
    });
    expect(result).not.toHaveProperty("text");
    expect((await quorate(["show", result.runId], at)).stdout).toContain(`resume ${result.runId} --max-iterations 3`);

    const second = await quorate(["resume", result.runId, "--max-iterations", "2", "--json"], at);
    expect([second.code, second.json().status, second.json().iterations]).toEqual([0, "stopped", 2]);

    const rejected = await quorate(["resume", result.runId, "--reject", "Not needed.", "--json"], at);
    expect([rejected.code, rejected.json().message]).toEqual([1, "Rejected: Not needed."]);
  });

  it("refuses bad usage and input with 2, before any call, and leaves nothing behind", async () => {
    const { at, cwd, server } = await setUp();
    const cases: [string[], string][] = [
      [["run", "crew.yaml", "gone.md"], "gone.md does not exist"],
      [["run", "pdi", "idea.md"], "pid"],
      [[...RUN, "--out", "idea.md"], "--in-place"],
      [[...RUN, "--max-iterations", "0"], "whole number"],
      [[...RUN, "--set", "keyword"], "NAME=VALUE"],
      [["resume", "abc", "--approve", "--reject"], "two decisions"],
      [["resume", "abc", "--answer", "q1=x", "--restart", "y"], "--answer goes alone"],
      [["show", "abc"], "abc"],
      [["rnu"], "Did you mean run?"],
    ];
    for (const [args, message] of cases) {
      const { code, stdout, stderr } = await quorate(args, at);
      expect({ args, code, stdout }).toEqual({ args, code: 2, stdout: "" });
      expect(stderr).toContain(message);
      expect(stderr).not.toMatch(/^\s+at /m);
    }
    expect(server.requests).toEqual([]);
    expect(readdirSync(cwd).sort()).toEqual(["crew.yaml", "idea.md"]);
  });

  it("reads .env in UTF-16 under the environment, and fails with 4 without showing the key", async () => {
    const key = "made-up-key-123456";
    const server = await startModelServer(() => httpError(401, `Bad key ${key}`));
    const env = `\ufeffOPENAI_BASE_URL=${server.url}\r\nOPENAI_API_KEY=${key}\r\nQUORATE_MODEL=from-file\r\n`;
    const cwd = scratch({ "crew.yaml": CREW, "idea.md": IDEA, ".env": Buffer.from(env, "utf16le") });
    const { code, stdout, stderr } = await quorate(RUN, { cwd, env: { QUORATE_MODEL: "from-environment" } });

    expect(code).toBe(4);
    expect(server.requests[0]).toMatchObject({
      body: { model: "from-environment" },
      headers: { authorization: `Bearer ${key}` },
    });
    expect(stdout).toMatch(/quorate resume \w+ /);
    expect(stdout + stderr).not.toContain(key);
  });

  it("stops on SIGTERM with 130, writes the best version, and resumes", async () => {
    let onWrite = () => {};
    const writing = new Promise<void>((resolve) => {
      onWrite = resolve;
    });
    const hang = () => new Promise<string>(onWrite);
    const { at, read } = await setUp(notesScript(true, { write: [hang, ({ current }) => `${current}\n\n${ADDED}`] }));
    const running = startQuorate(RUN, at);
    await writing;
    running.child.kill("SIGTERM");
    const { code, stdout } = await running.done;

    expect(code).toBe(130);
    expect(read("idea.refined.md")).toBe(IDEA);
    const [, runId = ""] = /quorate resume (\w+)/.exec(stdout) ?? [];
    expect((await quorate(["resume", runId, "--json"], at)).json().status).toBe("accepted");
  });

  it("finishes its work, with its own exit code, when nobody reads its output", async () => {
    const { at, cwd } = await setUp(notesScript(false));
    const { child, done } = startQuorate([...RUN, "--strict", "--store", "memory"], at);
    child.stdout?.destroy();
    child.stderr?.destroy();

    expect((await done).code).toBe(1);
    expect(existsSync(join(cwd, "idea.refined.md"))).toBe(true);
  });
});
