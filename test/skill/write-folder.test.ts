import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { checkInstall, installFolder } from "../../src/document/write-folder.js";
import { scratch } from "../support/scratch.js";

const LOGO = Buffer.from([0x89, 0, 0xff, 0xfe]);
const unwritable = { code: "output_unwritable" };
const skill = (name = "loans", files = {}) => ({
  main: "SKILL.md",
  files: { "SKILL.md": "\ufeffNew\r\n", "scripts/a.sh": "echo\n", ".gitignore": "x", ...files },
  folder: { name, binaries: { "assets/logo.png": LOGO.toString("base64") }, executable: ["scripts/a.sh"] },
});

it("installs text, binaries and modes, and accepts the same copy again", async () => {
  const directory = join(scratch(), "new", "skills");
  const path = await installFolder(skill(), directory);
  expect(readFileSync(join(path, "SKILL.md"), "utf8")).toBe("\ufeffNew\r\n");
  expect(readFileSync(join(path, "assets/logo.png"))).toEqual(LOGO);
  expect(statSync(join(path, "scripts/a.sh")).mode & 0o100).toBe(0o100);
  expect(await installFolder(skill(), directory)).toBe(path);
  expect(readdirSync(directory)).toEqual(["loans"]);
});

it("replaces another skill only by force, and then wholly", async () => {
  const directory = scratch({ "loans/SKILL.md": "Old", "loans/old.md": "Old" });
  expect(() => checkInstall("loans", directory)).toThrow(/--force/);
  await expect(installFolder(skill(), directory)).rejects.toMatchObject(unwritable);
  expect(readFileSync(join(directory, "loans/SKILL.md"), "utf8")).toBe("Old");
  checkInstall("loans", directory, { force: true });
  expect(readdirSync(await installFolder(skill(), directory, { force: true }))).not.toContain("old.md");
});

it("keeps the old skill when the new one cannot be written", async () => {
  const directory = scratch({ "loans/SKILL.md": "Old" });
  const clashing = skill("loans", { "SKILL.md/a.md": "x" });
  await expect(installFolder(clashing, directory, { force: true })).rejects.toMatchObject(unwritable);
  expect(readdirSync(directory, { recursive: true })).toEqual(["loans", "loans/SKILL.md"]);
});

it("replaces a link, not what it points to", async () => {
  const directory = scratch({ "elsewhere/SKILL.md": "Mine" });
  symlinkSync(join(directory, "elsewhere"), join(directory, "loans"));
  await installFolder(skill(), directory, { force: true });
  expect(readFileSync(join(directory, "elsewhere/SKILL.md"), "utf8")).toBe("Mine");
});

it.each([skill(".."), skill("../out"), skill(""), skill("loans", { "../../out.md": "x" })])(
  "refuses a name that leads outside, case %#",
  async (artifact) => {
    const root = scratch();
    await expect(installFolder(artifact, join(root, "a/b"), { force: true })).rejects.toMatchObject(unwritable);
    expect(readdirSync(root)).toEqual([]);
  },
);

it("finds early that the directory is a file", () => {
  expect(() => checkInstall(undefined, join(scratch({ skills: "" }), "skills/more"))).toThrow(/not a folder/);
});
