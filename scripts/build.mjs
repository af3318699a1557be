// Compiles src/ into the folder given, dist/ by default. `npm run typecheck` checks the types.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, rmSync } from "node:fs";

const out = process.argv[2] ?? "dist";
rmSync(out, { recursive: true, force: true });
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--noCheck", "--outDir", out], { stdio: "inherit" });
if (existsSync(`${out}/cli/main.js`)) chmodSync(`${out}/cli/main.js`, 0o755);
execFileSync(process.execPath, ["scripts/write-crew-snapshot.mjs", out], { stdio: "inherit" });
execFileSync(process.execPath, ["scripts/bundle-studio.mjs", out], { stdio: "inherit" });
