import { z } from "zod";
import type { Subject } from "../crew/crew.js";
import { fillOf } from "../evaluation/requirements.js";
import type { Reading } from "../ledger/types.js";
import type { QuotedConflict } from "../sources/conflicts.js";
import { fullMaterial, pageMaterial, pagesOf } from "./material.js";
import { oneOf, schemaFor } from "./reply-schema.js";
import { type Speaker, speak, speakLine, taskPrompt } from "./speaker.js";

export interface Analysis {
  reading?: Omit<Reading, "conflicts" | "against"> & { conflicts: QuotedConflict[]; against?: string[] };
  mapping: { required: string; sections: string[] }[];
  evidence: { for: string; quote: string }[];
  /** `for` is a required section's key. */
  gaps: { for: string; text: string }[];
  questions: { for: string | null; text: string }[];
}

function analysisSchema(required: string[], sections: string[]): z.ZodType<Analysis> {
  const key = oneOf(required);
  const [line, lines] = [z.string(), z.array(z.string())];
  const reading = {
    reader: line,
    decision: line,
    size: line,
    missing: lines,
    conflicts: z.array(z.object({ first: line, second: line, why: line })),
    against: lines.optional(),
    sums: lines,
    warnings: lines,
  };
  return z.object({
    reading: z.object(reading).optional(),
    mapping: z.array(z.object({ required: key, sections: z.array(oneOf(sections)) })),
    evidence: z.array(z.object({ for: key, quote: z.string() })),
    gaps: z.array(z.object({ for: key, text: z.string() })),
    questions: z.array(z.object({ for: key.nullable(), text: z.string() })),
  });
}

/** `faults` are the quotes of the last try that were not found. */
export function analyse(speaker: Speaker, subject: Subject, faults: readonly string[]): Promise<Analysis> {
  if (speaker.small) return analyseShort(speaker, subject);
  const { required, sections } = subject;
  const [keys, ids] = [required.map((each) => each.key), sections.map((each) => each.id)];
  return speak(speaker, {
    task: "analyse",
    material: fullMaterial(subject),
    instruction: taskPrompt("analyse", {
      required: required.map((each) => ({
        ...each,
        questions: each.questions.join(" "),
        found: each.sections.join(", "),
      })),
      faults: faults.map((quote) => `“${quote}”`).join(", "),
    }),
    reply: { kind: "json", schema: schemaFor(analysisSchema, keys, ids) },
    outputTokens: 3000,
  });
}

/** A small model maps headings worse than code does, so it gives one question, and the crew's own follow. */
async function analyseShort(speaker: Speaker, subject: Subject): Promise<Analysis> {
  const reply = await speakLine(speaker, {
    task: "question",
    material: pageMaterial(subject, pagesOf(subject.sections)[0] ?? []),
    instruction: taskPrompt("analyse-short"),
    reply: { kind: "text", lines: 1 },
    outputTokens: 48,
  });
  const own = /^[^?？]{10,300}[?？]/.exec(reply.replace(/^\W{1,5}/, ""))?.[0];
  const standard = subject.required
    .filter((each) => fillOf(each, subject.sections) !== "filled")
    .flatMap((each) => each.questions.slice(0, 1).map((text) => ({ for: each.key, text })));
  return { mapping: [], evidence: [], gaps: [], questions: [...(own ? [{ for: null, text: own }] : []), ...standard] };
}
