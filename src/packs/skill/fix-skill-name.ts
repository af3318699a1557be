import type { Fix } from "../../crew/crew.js";
import { withFile } from "../../document/artifact.js";
import { readFrontMatter } from "./read-front-matter.js";
import { LONGEST_NAME, nameFault } from "./skill-front-matter.js";

/** Gives a skill its folder's name. If that is no valid name either, both take the nearest valid one. */
export const fixSkillName: Fix = ({ artifact, sections, text }) => {
  const { present, error, fields } = readFrontMatter(sections);
  if (!present || error) return null;
  const field = fields.get("name");
  const folder = artifact.folder?.name ?? "";
  const written = typeof field?.value === "string" ? field.value : "";
  const name = [folder, nearestName(written), nearestName(folder)].find((candidate) => !nameFault(candidate));
  if (!name || (name === written && (name === folder || !artifact.folder))) return null;

  // Unquoted, YAML would read these as a number, a boolean or nothing.
  const value = /^(\d|true$|false$|null$)/.test(name) ? `"${name}"` : name;
  const opening = sections[0]?.lines[0]?.raw ?? "";
  const [start, end] = field?.range ?? [opening.length, opening.length];
  const lineEnd = /[\r\n]*$/.exec(field ? text.slice(Math.max(start, end - 2), end) : opening)?.[0] ?? "";
  const lead = field ? (text[start - 1] === ":" ? " " : "") : "name: ";
  const fixed = name === written ? text : text.slice(0, start) + lead + value + lineEnd + text.slice(end);
  return {
    artifact: { ...withFile(artifact, artifact.main, fixed), folder: artifact.folder && { ...artifact.folder, name } },
    rationale: `A skill and its folder must share one name of lowercase letters, digits and hyphens: now "${name}".`,
  };
};

function nearestName(text: string): string {
  const words =
    text
      .normalize("NFKD")
      .toLowerCase()
      .replace(/\p{M}/gu, "")
      .match(/[a-z0-9]+/g) ?? [];
  return words.join("-").slice(0, LONGEST_NAME).replace(/-$/, "");
}
