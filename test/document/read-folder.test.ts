import { chmodSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readFolder } from "../../src/document/read-folder.js";
import { readContext } from "../../src/sources/context-files.js";
import { scratch } from "../support/scratch.js";

const PICTURE = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");
const LATIN = Buffer.from("Meet at the caf\xe9 in the morning.", "latin1");

describe("readFolder", () => {
  it("reads text, carries the rest along, and stays inside", async () => {
    const root = scratch({
      "secret.txt": "outside",
      "pdf/SKILL.md": LATIN,
      "pdf/scripts/run.sh": "echo\r\n",
      "pdf/logo.png": PICTURE,
      "pdf/old.txt": LATIN,
      "pdf/.git/HEAD": "x",
      "pdf/node_modules/a/index.js": "x",
    });
    const folder = join(root, "pdf");
    chmodSync(join(folder, "scripts/run.sh"), 0o755);
    symlinkSync(join(root, "secret.txt"), join(folder, "out.txt"));
    symlinkSync(join(folder, "scripts"), join(folder, "scripts/loop"));
    symlinkSync(join(folder, "gone"), join(folder, "broken"));
    symlinkSync(join(folder, "logo.png"), join(folder, "same.png"));
    const picture = PICTURE.toString("base64");
    const artifact = await readFolder(folder, "SKILL.md");
    expect(artifact).toEqual({
      main: "SKILL.md",
      files: { "SKILL.md": "Meet at the café in the morning.", "scripts/run.sh": "echo\r\n" },
      folder: {
        name: "pdf",
        binaries: { "logo.png": picture, "same.png": picture, "old.txt": LATIN.toString("base64") },
        executable: ["scripts/run.sh"],
      },
    });
    expect(await readFolder(join(folder, "SKILL.md"), "SKILL.md")).toEqual(artifact);
  });

  it("leaves a missing main file for the measures", async () => {
    expect((await readFolder(scratch({ "a.md": "A" }), "SKILL.md")).files).toEqual({ "a.md": "A" });
  });

  it("refuses an empty folder, another file, and too much", async () => {
    await expect(readFolder(scratch(), "SKILL.md")).rejects.toThrow("is empty");
    const folder = scratch({ "a.md": "A" });
    await expect(readFolder(join(folder, "a.md"), "SKILL.md")).rejects.toThrow("Name the folder, or its SKILL.md");
    truncateSync(join(folder, "a.md"), 21 * 1024 * 1024);
    await expect(readFolder(folder, "SKILL.md")).rejects.toMatchObject({ code: "limit_exceeded" });
    const crowded = scratch(Object.fromEntries(Array.from({ length: 2001 }, (_, n) => [`${n}.md`, ""])));
    await expect(readFolder(crowded, "SKILL.md")).rejects.toThrow("2000 files");
  });
});

describe("readContext", () => {
  const files = {
    "notes/a.md": "\ufeffOne\r\nTwo",
    "notes/deep/b.html": "<h1>B</h1>",
    "notes/.env": "KEY=1",
    "notes/c.pdf": "%PDF-1.4",
    "notes/empty.md": "",
    "one/x.txt": LATIN,
    "two/x.txt": "Other",
    "pictures/a.png": PICTURE,
  };

  it("reads each file once, under a name of its own, and skips what a folder holds that is not text", async () => {
    const root = scratch(files);
    const paths = ["notes", "notes/a.md", "one/x.txt", "two/x.txt"].map((path) => join(root, path));
    expect(await readContext(paths)).toEqual([
      { name: "notes/a.md", kind: "context", text: "One\nTwo" },
      { name: "notes/deep/b.html", kind: "context", text: "# B\n" },
      { name: "x.txt", kind: "context", text: "Meet at the café in the morning." },
      { name: "x.txt (2)", kind: "context", text: "Other" },
    ]);
  });

  it.each([
    ["notes/c.pdf", "is not a readable PDF"],
    ["gone", "does not exist"],
    ["pictures", "holds no file that can be read"],
  ])("refuses %s when it is named", async (path, cause) => {
    await expect(readContext([join(scratch(files), path)])).rejects.toThrow(cause);
  });
});
