import { z } from "zod";
import type { Artifact } from "../document/artifact.js";
import { messageOf, QuorateError } from "../errors.js";
import { describeCheck } from "../evaluation/gate.js";
import { quoted, sourceMaterial } from "./material.js";
import type { RecordKind } from "./record-kind.js";
import { taskPrompt } from "./speaker.js";

const FILE = "record.json";

/** The kind of record that a zod schema or a JSON Schema describes. Throws if JSON cannot hold its values. */
export function schemaRecord(given: object): RecordKind {
  const schema = "_zod" in given ? (given as z.ZodType) : z.fromJSONSchema(given as z.core.JSONSchema.JSONSchema);
  const { type, anyOf, oneOf, allOf, $ref } = z.toJSONSchema(schema, {
    unrepresentable: "_zod" in given ? "throw" : "any",
  });
  if (type !== "object" && type !== "array" && !(anyOf ?? oneOf ?? allOf ?? $ref))
    throw new Error("its type must be object or array");
  const artifactOf = (data: unknown): Artifact => ({
    main: FILE,
    files: { [FILE]: `${JSON.stringify(data, null, 2)}\n` },
    data,
  });
  return {
    schema,
    json: true,
    async produce({ sources, previous, missed, strategies, feedback, findings, ask }) {
      const data = await ask({
        task: "record",
        material: [...sourceMaterial(sources), previous ? quoted("document", previous.files[previous.main] ?? "") : ""],
        instruction: taskPrompt("record", {
          schema: JSON.stringify(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" })),
          previous: previous !== undefined,
          notes: [
            ...missed.map((check) => `${describeCheck(check)}.`),
            ...findings,
            ...feedback,
            ...strategies.flatMap((step) => step.instruction ?? []),
          ],
        }),
        reply: { kind: "json", schema },
        outputTokens: 8000,
      });
      return { artifact: artifactOf(data) };
    },
    parse(text) {
      try {
        return artifactOf(schema.parse(JSON.parse(text)));
      } catch (cause) {
        const why = cause instanceof z.core.$ZodError ? z.prettifyError(cause) : messageOf(cause);
        throw new QuorateError("invalid_input", `The record must be JSON that fits its schema.\n${why}`, { cause });
      }
    },
  };
}
