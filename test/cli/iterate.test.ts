import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import type { EvolutionReport } from "../../src/report/report.js";
import { quorate } from "../support/cli.js";
import { crewServer } from "../support/crew-server.js";
import { scratch } from "../support/scratch.js";
import { ADDED, CREW, DOC_SCRIPT, IDEA, notesScript } from "./scripts.js";

// A test starts up to ten processes, one after another.
vi.setConfig({ testTimeout: 300_000 });

it("takes a brief through three iterations from separate processes, and reports why each change was made", async () => {
  const at = { cwd: scratch(), env: (await crewServer(DOC_SCRIPT)).env };
  const first = await quorate(["run", "doc", "--brief", "A data table", "--json"], at);
  const { runId, pending, output } = first.json();
  expect([first.code, output]).toEqual([3, "a-data-table.refined.md"]);

  const revise = ["resume", runId, "--revise", "needs sorting and filtering", "--at", pending.id];
  const second = await quorate(revise, at);
  expect(second.code).toBe(3);
  expect(second.stdout).toContain(`quorate resume ${runId} --approve --at p2`);
  expect((await quorate(revise, at)).code).toBe(2);
  expect((await quorate(["resume", runId, "--revise", "could: paging", "--section", "behaviour"], at)).code).toBe(3);
  const approved = await quorate(["resume", runId.slice(0, 5), "--approve", "--json"], at);
  expect([approved.code, approved.json().exitReason, approved.json().iterations]).toEqual([0, "approved", 3]);

  const report: EvolutionReport = (await quorate(["report", runId, "--json"], at)).json();
  expect(report.text).toBe(readFileSync(join(at.cwd, output), "utf8"));
  for (const [feature, iteration] of [
    ["sorting", 2],
    ["filtering", 2],
    ["paging", 3],
  ] as const) {
    const item = report.feedback.find(({ text }) => text.includes(feature));
    expect(item).toMatchObject({ source: "user", status: "addressed", addressedIn: iteration });
    expect(report.changes.filter(({ id }) => item?.changes.includes(id))).toMatchObject([
      { iteration, rationale: "The reviewer asked for it.", diff: expect.stringContaining(`+It supports ${feature}`) },
    ]);
  }
  expect(report.decisions.map(({ decision }) => decision)).toEqual(["revise", "revise", "approve"]);

  const page = (await quorate(["report", runId], at)).stdout;
  expect(page).toMatch(
    /### f\d: paging\n\n.*could.*Addressed in iteration 3.*\n\nChange c\d, iteration 3.*\n\n```diff\n[^`]*\+It supports paging/,
  );
  const html = (await quorate(["report", runId, "--format", "html"], at)).stdout;
  expect(html).toMatch(/^<!doctype html>[\s\S]*Added paging/i);
  expect((await quorate(["diff", runId], at)).stdout).toMatch(/^modified Behaviour: Added paging\. \[f\d\]$/m);
  expect((await quorate(["diff", runId, "v2", "v3", "--kind", "line"], at)).stdout.match(/^\+It.*/gm)).toEqual([
    "+It supports paging on every column.",
  ]);
});

it("goes on from a person's edited file, and not silently over it", async () => {
  const at = { cwd: scratch(), env: (await crewServer(DOC_SCRIPT)).env };
  const { runId, output } = (await quorate(["run", "doc", "--brief", "A data table", "--json"], at)).json();
  appendFileSync(join(at.cwd, output), "\nMy own words.\n");

  expect(await quorate(["resume", runId, "--approve"], at)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--edit"),
  });
  expect((await quorate(["resume", runId, "--edit", output], at)).code).toBe(3);
  expect((await quorate(["show", runId, "--text"], at)).stdout).toContain("My own words.");
});

it("lists checkpoints, forks from one without repeating calls, and prunes", async () => {
  const server = await crewServer(notesScript(false));
  const at = { cwd: scratch({ "crew.yaml": CREW, "idea.md": IDEA }), env: server.env };
  const original = (await quorate(["run", "crew.yaml", "idea.md", "--json"], at)).json();
  const steps: { id: string; step: number; node: string }[] = (
    await quorate(["checkpoints", original.runId, "--json"], at)
  ).json();
  const written = steps.find(({ node }) => node === "writer");

  const { stdout } = await quorate(["checkpoints", original.runId, String(written?.step)], at);
  expect(stdout).toContain(`+${ADDED}`);
  expect(stdout).toMatch(/Call: writer, write, users[\s\S]*You write notes[\s\S]*--- reply\n.*Added printing/);

  const before = server.calls.length;
  const fork = await quorate(
    ["fork", original.runId, written?.id ?? "", "--threshold", "clarity=0", "--model", "other", "--json"],
    at,
  );
  expect(fork.json()).toMatchObject({ status: "accepted", targets: { clarity: 0 } });
  expect(server.calls.slice(before).map(({ task }) => task)).toEqual(["review"]);
  expect(server.requests.at(-1)?.body.model).toBe("other");
  expect((await quorate(["runs", "--json"], at)).json()).toEqual([fork.json(), original]);

  expect((await quorate(["prune", "--older-than", "0s"], at)).stdout).toContain("Erased 2 runs");
  expect((await quorate(["runs"], at)).stderr).toContain("No runs yet");
});
