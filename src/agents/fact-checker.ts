import { z } from "zod";
import type { Subject } from "../crew/crew.js";
import type { Block } from "../editing/revision/blocks.js";
import type { Rewording } from "../editing/revision/rewordings.js";
import type { Fault, Sum } from "../ledger/types.js";
import { blockList, quoted, sourceMaterial } from "./material.js";
import { describeFault } from "./reviser.js";
import type { Speaker } from "./speaker.js";
import { speak, taskPrompt } from "./speaker.js";

const schema = z.object({
  faults: z.array(
    z.object({
      was: z.string().nullable(),
      now: z.string().nullable(),
      why: z.string(),
      kind: z.enum(["lost", "changed", "unsupported"]),
    }),
  ),
  removals: z.array(z.object({ number: z.number(), covered: z.boolean() })),
  sourced: z.array(z.object({ now: z.string(), quote: z.string() })).optional(),
});

export type FactCheck = z.infer<typeof schema>;

export interface FactCheckRequest {
  /** The draft. */
  subject: Subject;
  blocks: readonly Block[];
  /** The draft's blocks that are to be checked, and the earlier ones that it no longer has. */
  fresh: ReadonlySet<Block>;
  gone: readonly Block[];
  /** The author's own text, where the version that was revised is no longer that. */
  original?: string;
  rewordings: readonly Rewording[];
  sums: readonly Sum[];
  removals: readonly { quote: string; request: string }[];
  /** What the last check of this draft found. */
  earlier: readonly Fault[];
}

/** Compares a draft's new blocks with what they replace and with the sources. The writer's reasons are not shown. */
export function checkFacts(speaker: Speaker, request: FactCheckRequest): Promise<FactCheck> {
  const { subject, blocks, fresh, gone, original, sums, removals, earlier } = request;
  const folder = subject.artifact.folder !== undefined;
  return speak(speaker, {
    task: "verify",
    material: [
      ...sourceMaterial(subject.sources, [...fresh].map(({ text }) => text.replaceAll(". ", ".\n")).join("\n")),
      original ? quoted("original", original) : "",
      quoted("before", gone.map(({ text }) => text).join("\n\n") || "(nothing)"),
      quoted(
        "document",
        blockList(blocks, (block) => (fresh.has(block) ? "new" : "kept"), folder),
      ),
      request.rewordings.length > 0 ? quoted("reworded", request.rewordings.map(describeRewording).join("\n")) : "",
    ],
    instruction: taskPrompt("verify", {
      original: original !== undefined,
      reworded: request.rewordings.length > 0,
      fromBrief: subject.original === undefined,
      sourced: subject.sources.some(({ kind }) => !["input", "brief", "file"].includes(kind)),
      sums,
      removals: removals.map((each, index) => ({ ...each, number: index + 1 })),
      earlier: earlier.map(describeFault),
    }),
    reply: { kind: "json", schema },
    outputTokens: 3500 + 20 * removals.length,
  });
}

function describeRewording({ was, now, dropped, added }: Rewording): string {
  if (now === undefined) return `- “${was}” has no close counterpart.`;
  return `- “${was}” is now “${now}”${dropped && ` Dropped: ${dropped}.`}${added && ` Added: ${added}.`}`;
}
