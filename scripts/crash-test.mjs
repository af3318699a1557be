// Kills real runs at seeded points and checks that each resumes unharmed: npm run test:crashes -- [KILLS] [SEED]
import { spawnSync } from "node:child_process";

const [kills = "200", seed = "1"] = process.argv.slice(2);
const { status } = spawnSync(process.execPath, ["node_modules/vitest/vitest.mjs", "run", "test/faults/crashes"], {
  stdio: "inherit",
  env: { ...process.env, QUORATE_TEST_KILLS: kills, QUORATE_TEST_SEED: seed },
});
process.exitCode = status ?? 1;
