// Writes the sample store of the current format, with a finished and a waiting run on a made-up document.
// Run it once for each format, after `npm run build`; later releases must keep opening it.
import { existsSync, mkdirSync } from "node:fs";
import Database from "better-sqlite3";
import { createJiti } from "jiti";
import { defineCrew, runCrew } from "../dist/index.js";
import { FORMAT } from "../dist/store/migrations.js";
import { scriptedModel } from "../dist/testing/index.js";

const { PID_WITHOUT_MARKET: text } = await createJiti(import.meta.url).import("../test/support/documents.ts");
const store = `test/contract/stores/format-${FORMAT}.db`;
if (existsSync(store)) throw new Error(`${store} exists, and a released sample is never written again.`);
mkdirSync("test/contract/stores", { recursive: true });

// A crew from code, and a text for input, keep this machine's paths out of the store.
const crew = defineCrew({ extends: "pid" });
for (const write of ["Twelve clinics asked for it in interviews.", "[open question: Who asked for it?]"]) {
  const model = scriptedModel({ analyse: {}, review: { vote: "complete" }, write });
  await runCrew({ crew, input: { text, name: "sample.md" }, model, store, logger: { info() {} } });
}
const database = new Database(store);
database.exec("VACUUM");
database.close();
