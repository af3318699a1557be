// Writes crew.schema.json, for editors, from the zod schema. Run it after a change to src/crew/schema.ts.
import { writeFileSync } from "node:fs";
import { createJiti } from "jiti";

const { editorSchema } = await createJiti(import.meta.url, { fsCache: false }).import("../src/crew/editor-schema.ts");
writeFileSync(new URL("../crew.schema.json", import.meta.url), `${JSON.stringify(editorSchema(), null, 2)}\n`);
