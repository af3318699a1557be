import { z } from "zod";
import type { Subject } from "../crew/crew.js";
import { fullMaterial } from "./material.js";
import { type Speaker, speak, taskPrompt } from "./speaker.js";

const text = z.string();
const quotes = z.array(z.object({ quote: text, why: text }));
const schema = z.object({
  conflicts: z.array(z.object({ first: text, second: text, why: text })),
  sums: z.array(z.object({ quote: text, formula: text, result: text })),
  impossible: quotes,
  unsupported: quotes,
});

export type Audit = z.infer<typeof schema>;

/** Checks a document's figures and claims against each other and the sources. */
export function audit(speaker: Speaker, subject: Subject): Promise<Audit> {
  return speak(speaker, {
    task: "audit",
    material: fullMaterial(subject),
    instruction: taskPrompt("audit", { sourced: subject.sources.some(({ kind }) => kind === "context") }),
    reply: { kind: "json", schema },
    outputTokens: 3000,
  });
}
