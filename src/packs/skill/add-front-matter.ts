import { stringify } from "yaml";
import type { Fix } from "../../crew/crew.js";
import { withFile } from "../../document/artifact.js";
import { plainText } from "../../document/plain-text.js";
import { readFrontMatter } from "./read-front-matter.js";
import { bodyOf } from "./skill-structure.js";

/** Starts a skill's front matter from its own words, which gives the writer a section to improve. */
export const addFrontMatter: Fix = (subject) => {
  const { artifact, sections, text } = subject;
  if (readFrontMatter(sections).present || /^\ufeff?\s{0,100}---/.test(text)) return null;
  const lines = bodyOf(subject).flatMap((section) => section.lines);
  const opening = lines.find((line) => line.kind === "prose") ?? lines.find((line) => line.kind === "item");
  if (!opening || !artifact.folder) return null;
  const fields = { name: artifact.folder.name, description: plainText(opening.text).slice(0, 1000) };
  const front = `---\n${stringify(fields, { lineWidth: 0 })}---\n\n`.replaceAll(
    "\n",
    /\r\n/.test(text) ? "\r\n" : "\n",
  );
  return {
    artifact: withFile(
      artifact,
      artifact.main,
      text.replace(/^\ufeff?/, (mark) => mark + front),
    ),
    rationale: "A skill needs a name and a description. These are the folder's name and the first line of prose.",
  };
};
