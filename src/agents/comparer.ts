import { z } from "zod";
import { quoted } from "./material.js";
import type { Speaker } from "./speaker.js";
import { speak, taskPrompt } from "./speaker.js";

const schema = z.object({ reason: z.string(), better: z.enum(["A", "B", "neither"]) });

/** A reviewer's choice between two unlabelled texts: the index of the better, or none. */
export async function compare(
  speaker: Speaker,
  shared: readonly string[],
  [a, b]: readonly [string, string],
): Promise<{ better?: 0 | 1; reason: string }> {
  const { better, reason } = await speak(speaker, {
    task: "compare",
    material: [...shared, quoted("version", a, "A"), quoted("version", b, "B")],
    instruction: taskPrompt("compare"),
    reply: { kind: "json", schema },
    outputTokens: 400,
  });
  return { better: better === "neither" ? undefined : better === "A" ? 0 : 1, reason };
}
