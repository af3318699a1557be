import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { resolve } from "node:path";

/** Tests that start processes use a build of their own, so they never see a stale dist/. */
export default function build() {
  const out = resolve(`.dist-${process.pid}`);
  execFileSync(process.execPath, ["scripts/build.mjs", out], { stdio: "inherit" });
  process.env.QUORATE_TEST_DIST = out;
  return () => rmSync(out, { recursive: true, force: true });
}
