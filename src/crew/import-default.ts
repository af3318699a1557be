import { fileURLToPath } from "node:url";
import { messageOf, QuorateError } from "../errors.js";
import { crewError } from "./mistake.js";

/** The default export of a user's TypeScript or JavaScript module. */
export async function importDefault(file: string): Promise<unknown> {
  const { createJiti } = await import("jiti");
  const own = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
  const jiti = createJiti(import.meta.url, {
    fsCache: false,
    moduleCache: false,
    interopDefault: false,
    // The module gets the Quorate that is running, also where the project has none installed.
    alias: { "quorate/testing": own("../testing/index.js"), quorate: own("../index.js") },
  });
  let exports: { default?: unknown };
  try {
    exports = await jiti.import(file);
  } catch (cause) {
    if (cause instanceof QuorateError) throw cause;
    throw crewError([{ file, message: `it could not be loaded: ${messageOf(cause)}` }], cause);
  }
  if (exports.default === undefined) throw crewError([{ file, message: "it has no default export. Add one." }]);
  return exports.default;
}
