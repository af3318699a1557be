import { z } from "zod";
import type { Source } from "../crew/crew.js";
import type { Stage } from "../crew/schema.js";
import { sourceMaterial } from "./material.js";
import type { Outline } from "./record-kind.js";
import { type Speaker, speak, taskPrompt } from "./speaker.js";

export interface Plan extends Outline {
  /** The other files of a folder. */
  files?: { path: string; notes: string }[];
}

export function planDraft(speaker: Speaker, stage: Stage, sources: readonly Source[]): Promise<Plan> {
  const fields = Object.entries(stage.frontMatter).map(([name, description]) => ({ name, description }));
  const folder = stage.artifact === "folder" && !speaker.small;
  const text = (most: number): z.ZodString => (speaker.small ? z.string().max(most) : z.string());
  const schema = z.object({
    title: text(70),
    frontMatter: z.object(Object.fromEntries(fields.map(({ name }) => [name, text(250)]))),
    outline: z
      .array(z.object({ heading: text(50), notes: text(100) }))
      .min(1)
      .max(speaker.small ? 3 : 30),
    ...(folder && { files: z.array(z.object({ path: z.string(), notes: z.string() })).max(12) }),
  });
  return speak(speaker, {
    task: "outline",
    material: sourceMaterial(sources),
    instruction: taskPrompt("outline", { fields, folder }),
    // The spread above hides from the compiler that `files` is either absent or a list.
    reply: { kind: "json", schema: schema as z.ZodType<Plan> },
    outputTokens: speaker.small ? 400 : 1500,
  });
}
