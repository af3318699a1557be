import { z } from "zod";
import type { Subject } from "../crew/crew.js";
import { isSafePath } from "../document/artifact.js";
import type { Section } from "../document/sections.js";
import type { Target } from "../document/target.js";
import { parseTarget } from "../document/target.js";
import type { Feedback } from "../ledger/types.js";
import { feedbackList, fullMaterial, pageMaterial, pagesOf, quoted } from "./material.js";
import { idOf, schemaFor } from "./reply-schema.js";
import { type Speaker, speak, taskPrompt } from "./speaker.js";

interface Places {
  places: { feedback: string; sections: string[]; newSection: string | null; newFile: string | null }[];
}

function placesSchema(feedback: string[], sections: string[]): z.ZodType<Places> {
  const name = z.string().nullable();
  const place = z.object({
    feedback: idOf(feedback),
    sections: z.array(idOf(sections)),
    newSection: name,
    newFile: name,
  });
  return z.object({ places: z.array(place) });
}

/** Finds, among the `open` sections, those that feedback without a section concerns. Returns targets by feedback id. */
export async function placeFeedback(
  speaker: Speaker,
  subject: Subject,
  open: readonly Section[],
  items: readonly Feedback[],
): Promise<Map<string, Target[]>> {
  if (speaker.small) return placeShort(speaker, subject, open, items);
  const { folder } = subject.artifact;
  const [feedback, sections] = [items.map((item) => item.id), open.map((section) => section.id)];
  const { places } = await speak(speaker, {
    task: "place",
    material: [...fullMaterial(subject), quoted("feedback", feedbackList(items))],
    instruction: taskPrompt("place", { folder: folder !== undefined }),
    reply: { kind: "json", schema: schemaFor(placesSchema, feedback, sections) },
    outputTokens: 200 + 60 * items.length,
  });
  return new Map(
    places.map(({ feedback, sections, newSection, newFile }) => [
      feedback,
      [
        ...sections.map(parseTarget),
        ...(newSection ? [{ kind: "new" as const, title: newSection }] : []),
        ...(folder && newFile && isSafePath(newFile) ? [{ kind: "file" as const, path: newFile }] : []),
      ],
    ]),
  );
}

async function placeShort(
  speaker: Speaker,
  subject: Subject,
  open: readonly Section[],
  items: readonly Feedback[],
): Promise<Map<string, Target[]>> {
  const written = open.filter((section) => section.body.trim() !== "" && section.id !== "front-matter");
  const places = new Map<string, Target[]>();
  for (const { id, text } of written.length > 0 ? items : []) {
    const title = await speak(speaker, {
      task: "locate",
      material: pageMaterial(subject, pagesOf(subject.sections)[0] ?? []),
      instruction: taskPrompt("place-short", { text }),
      reply: { kind: "choice", choices: [...new Set(written.map((section) => section.title))] },
      outputTokens: 32,
    });
    places.set(id, [parseTarget(written.find((section) => section.title === title)?.id ?? "")]);
  }
  return places;
}
