import { schemaRecord } from "../agents/schema-record.js";
import { messageOf } from "../errors.js";
import { isSchema } from "./crew-code.js";
import type { Mistake } from "./mistake.js";
import { entriesAt, isTree, type Tree } from "./tree.js";

/** Finds the schemas that cannot make a record, and makes a stage that names a record produce one. */
export function checkRecords(data: Tree): Mistake[] {
  for (const [, stage] of entriesAt(data, ["stages"])) {
    if (isTree(stage) && stage.record !== undefined) stage.artifact ??= "record";
  }
  return entriesAt(data, ["records"]).flatMap(([name, value]) => {
    try {
      if (isSchema(value)) schemaRecord(value);
      return [];
    } catch (error) {
      return { path: ["records", name], message: `this schema cannot make a record: ${messageOf(error)}.` };
    }
  });
}
