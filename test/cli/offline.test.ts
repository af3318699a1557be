import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { quorate } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { CREW, IDEA } from "./scripts.js";

describe("quorate score", () => {
  it("gives findings by file and line, and exits with 1 for a file that does not pass", async () => {
    const cwd = scratch({ "idea.md": `${IDEA}\n## Goals\n\nTBD\n` });
    const { code, stdout } = await quorate(["score", "idea.md"], { cwd });

    expect(code).toBe(1);
    expect(stdout).toContain("idea.md does not pass");
    expect(stdout).toMatch(/^ {2}idea\.md:13: .*TBD/m);
    expect(readdirSync(cwd)).toEqual(["idea.md"]);
  });

  it("names the file inside a folder that a finding is in", async () => {
    const cwd = scratch({ "tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies.\n---\n\n# Tidy\n\nDo it.\n" });
    expect((await quorate(["score", "tidy", "--crew", "skill"], { cwd })).stdout).toMatch(/^ {2}tidy\/SKILL\.md:3: /m);
  });

  it("prints a line of JSON a file, and still scores the others when one cannot be read", async () => {
    const cwd = scratch({ "a.md": IDEA, "b.md": IDEA, "empty.md": "", "crew.yaml": CREW });
    const { code, stdout, stderr } = await quorate(["score", "a.md", "empty.md", "b.md", "--json"], { cwd });

    expect(code).toBe(2);
    expect(stderr).toContain("empty.md");
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toMatchObject([{ file: "a.md", crew: "pid", passed: false, judged: false }, { file: "b.md" }]);
    expect((await quorate(["score", "a.md", "--crew", "crew.yaml"], { cwd })).code).toBe(0);
  });
});

describe("quorate init and graph", () => {
  it("writes a crew that can be drawn, and never overwrites it", async () => {
    const cwd = scratch();
    expect(await quorate(["init"], { cwd })).toMatchObject({ code: 0, stdout: "my-pid.yaml\n" });
    const { stdout } = await quorate(["graph", "my-pid.yaml"], { cwd });
    expect(stdout).toMatch(/^flowchart/);
    expect(stdout).toContain("human_gate");

    writeFileSync(join(cwd, "my-pid.yaml"), "mine");
    expect((await quorate(["init", "pid"], { cwd })).code).toBe(2);
    expect(readFileSync(join(cwd, "my-pid.yaml"), "utf8")).toBe("mine");
  });
});

it("lists no runs without creating a store", async () => {
  const cwd = scratch();
  expect(await quorate(["runs", "--json"], { cwd })).toMatchObject({ code: 0, stdout: "[]\n" });
  expect(readdirSync(cwd)).toEqual([]);
});
