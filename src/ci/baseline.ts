import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, posix, relative, sep } from "node:path";
import { messageOf, QuorateError } from "../errors.js";

/** The files of the current folder's git repository as they stood at a commit. */
export class Baseline {
  private readonly top: string;
  private readonly commit: string;
  /** The earlier path of each file that has moved since. */
  private readonly moved = new Map<string, string>();

  constructor(readonly ref: string) {
    try {
      this.top = String(git(".", "rev-parse", "--show-toplevel")).trimEnd();
      this.commit = String(git(".", "rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`)).trim();
    } catch (cause) {
      const why = String((cause as { stderr?: Buffer }).stderr ?? messageOf(cause)).trim();
      const message = `git cannot find the baseline "${ref}" (${why}). In CI, check out with fetch-depth: 0.`;
      throw new QuorateError("invalid_option", message, { cause });
    }
    const renames = git(this.top, "diff", "-z", "--name-status", "-M", "--diff-filter=R", this.commit, "--");
    for (const [, from = "", to = ""] of String(renames).matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g))
      this.moved.set(to, from);
  }

  /**
   * Calls `use` with a temporary copy of the file or folder as it was, or gives undefined for a new one. With `main`, the
   * copy is of the whole folder that has that main file.
   */
  async withCopy<T>(path: string, main: string | undefined, use: (copy: string) => Promise<T>): Promise<T | undefined> {
    const file = realpathSync(main && statSync(path).isDirectory() ? join(path, main) : path);
    const now = relative(this.top, file).replaceAll(sep, "/") || ".";
    if (now.split("/")[0] === "..") throw new QuorateError("invalid_input", `${path} is outside this git repository.`);
    const then = this.moved.get(now) ?? now;
    const listing = git(this.top, "ls-tree", "-r", "-z", this.commit, "--", main ? posix.dirname(then) : then);
    // Plain files only: links and submodules have other modes.
    const entries = [...String(listing).matchAll(/100(\d{3}) blob (\w+)\t([^\0]+)\0/g)];
    if (!entries.some(([, , , name]) => !main || name === then)) return undefined;
    const folder = mkdtempSync(join(tmpdir(), "quorate-baseline-"));
    const copyOf = (name: string): string => join(folder, basename(this.top), name);
    try {
      for (const [, mode, blob = "", name = ""] of entries) {
        mkdirSync(dirname(copyOf(name)), { recursive: true });
        writeFileSync(copyOf(name), git(this.top, "cat-file", "blob", blob), { mode });
      }
      return await use(copyOf(then));
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
}

function git(cwd: string, ...args: string[]): Buffer {
  return execFileSync("git", ["--literal-pathspecs", ...args], { cwd, stdio: "pipe", maxBuffer: 2 ** 28 });
}
