import { stringify } from "yaml";
import type { Assignment } from "../../agents/assignment.js";
import { type Plan, planDraft } from "../../agents/outliner.js";
import type { Speaker } from "../../agents/speaker.js";
import type { Subject } from "../../crew/crew.js";
import { type Artifact, documentOf, isSafePath } from "../../document/artifact.js";
import { slug } from "../../document/sections.js";
import { newSection, parseTarget } from "../../document/target.js";
import { openFeedback } from "../../ledger/feedback.js";
import type { Ledger } from "../../ledger/types.js";
import { retryUntilValid, type Session } from "../../run/session.js";
import { guardRules, recordsOf, sourcesOf, stageOf, subjectOf } from "../../run/subject.js";
import { withoutInvented } from "../guards.js";
import { assignmentFor } from "./assign.js";

/** A first draft's headings with nothing under them, and an assignment for each. */
export async function skeleton(
  session: Session,
  ledger: Ledger,
  speaker: Speaker,
): Promise<{ subject: Subject; assignments: Assignment[] }> {
  const stage = stageOf(session, ledger);
  const { title, outline, frontMatter = {}, files = [] } = await planOf(session, ledger, speaker);
  const { isKnown } = guardRules(stage, await subjectOf(session, ledger, documentOf("")));
  const given = new Set(Object.values(stage.sections).map((section) => section.title));
  const line = (text: string): string =>
    (stage.invented === "refuse" && !given.has(text) ? withoutInvented(text, isKnown) : text)
      .replace(/\s+/g, " ")
      .replace(/^[# ]+/, "")
      .trim() || "Untitled";
  const front = Object.keys(frontMatter).length > 0 ? `---\n${stringify(frontMatter, { lineWidth: 0 })}---\n\n` : "";
  const text = `${front}# ${line(title)}\n${outline.map(({ heading }) => `\n## ${line(heading)}\n`).join("")}`;
  const artifact: Artifact =
    stage.artifact === "folder"
      ? {
          ...documentOf(text, stage.main),
          folder: { name: slug(frontMatter.name ?? title), binaries: {}, executable: [] },
        }
      : documentOf(text);
  const subject = await subjectOf(session, ledger, artifact);

  const sections = subject.sections
    .filter((section) => section.level === 2)
    .map((section, index): Assignment => {
      const feedback = openFeedback(ledger).filter((item) =>
        [null, section.id, newSection(section.title)].includes(item.section),
      );
      return {
        ...assignmentFor(parseTarget(section.id), subject),
        headings: [...(index === 0 ? [line(title)] : []), ...(given.has(section.title) ? [] : [section.title])].join(
          "\n",
        ),
        notes: outline[index]?.notes,
        words: outline[index]?.words,
        feedback,
      };
    });
  const others = files
    .filter(({ path }) => isSafePath(path) && path.toLowerCase() !== stage.main.toLowerCase())
    .map(({ path, notes }) => ({ ...assignmentFor({ kind: "file", path }, subject), notes }));
  return { subject, assignments: [...sections, ...others] };
}

async function planOf(session: Session, ledger: Ledger, speaker: Speaker): Promise<Plan> {
  const stage = stageOf(session, ledger);
  const given = (await recordsOf(session, ledger))[stage.outlineFrom ?? ""] as Plan | undefined;
  if (given?.outline?.length) return { title: given.title, outline: given.outline, frontMatter: given.frontMatter };

  const outline = Object.values(stage.sections).map(({ title, questions }) => ({
    heading: title,
    notes: questions.join(" "),
  }));
  const opening = ledger.brief.split(/[\r\n]|(?<=[.!?]) /)[0]?.replace(/\.$/, "") ?? "";
  const needsPlan =
    outline.length === 0 || Object.keys(stage.frontMatter).length > 0 || opening.length > 80 || !opening;
  if (!needsPlan) return { title: opening, outline };
  const sources = await sourcesOf(session, ledger);
  const plan = await retryUntilValid(session, speaker.name, () => planDraft(speaker, stage, sources));
  return outline.length > 0 ? { ...plan, outline } : plan;
}
