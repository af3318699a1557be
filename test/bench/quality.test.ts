import { execFile } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { playScript } from "../../src/testing/script.js";
import { startModelServer } from "../support/model-server.js";

test("the comparison with one prompt is judged blind in both orders, and not paid for twice", async () => {
  const folder = mkdtempSync(join(tmpdir(), "quorate-quality-"));
  writeFileSync(join(folder, "a.md"), "# Desk\n\n## Problem\n\nPatients wait on the phone each morning.\n");
  const { answer } = playScript({
    analyse: {},
    review: {},
    verify: {},
    compare: { better: "neither" },
    revise: ({ blocks }) => ({ parts: [{ keep: `b1-${blocks.at(-1).id}` }] }),
  });
  const shown = [];
  const server = await startModelServer(({ user }) => {
    if (user.includes("You are a senior product manager. Improve")) return "# Desk\n\nEveryone loves it.";
    if (!user.includes("<version")) return answer(user);
    shown.push(user);
    const rewriteIsFirst = user.indexOf("Everyone loves") < user.indexOf('name="B"');
    const [clean, faulty] = [[], ["Everyone loves it."]].map((unsupported) => ({ lostOrChanged: [], unsupported }));
    // As decision-maker, this judge always takes the first.
    return rewriteIsFirst
      ? { a: faulty, b: clean, reason: "Facts.", author: "B", decisionMaker: "A" }
      : { a: clean, b: faulty, reason: "Facts.", author: "A", decisionMaker: "A" };
  });
  const args = [folder, "--model", "m", "--judge", "m", "--max-iterations", "1", "--out", join(folder, "out")];
  const compare = () =>
    promisify(execFile)("node_modules/.bin/jiti", ["bench/quality/compare.ts", ...args], {
      env: { PATH: process.env.PATH, OPENAI_BASE_URL: server.url },
    });

  const { stdout } = await compare();
  expect(stdout).toContain("| a.md | 2 of 2 | 1 of 2 | 0 | 1 |");
  expect(shown.join()).not.toMatch(/crew|prompt/i);
  expect((await compare()).stdout).toBe(stdout);
  expect(shown).toHaveLength(2);
}, 120_000);
