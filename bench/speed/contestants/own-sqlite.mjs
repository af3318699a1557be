// better-sqlite3 is compiled for one version of Node. This gives every importer the copy built for the peers' Node.
import { registerHooks } from "node:module";

const url = import.meta.resolve("better-sqlite3");
registerHooks({
  resolve: (name, context, next) => (name === "better-sqlite3" ? { url, shortCircuit: true } : next(name, context)),
});
