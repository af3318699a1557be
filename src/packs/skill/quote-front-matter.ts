import { parseDocument } from "yaml";
import type { Fix } from "../../crew/crew.js";
import { withFile } from "../../document/artifact.js";
import { splitSections } from "../../document/sections.js";
import { readFrontMatter } from "./read-front-matter.js";

/** Quotes each one-line value that is not YAML as it stands, such as one with ": " or `[file] [profile]`. */
export const quoteFrontMatter: Fix = ({ artifact, sections, text }) => {
  const front = sections[0]?.body ?? "";
  if (!readFrontMatter(sections).error) return null;
  // A value that goes on in an indented line is left alone.
  const quoted = front.replace(/^([\w-]{1,80}: )(\S.*)$(?!\r?\n[ \t]+\S)/gm, (line, key: string, value: string) =>
    parseDocument(line).errors.length > 0 || value.startsWith("*") ? key + JSON.stringify(value.trim()) : line,
  );
  if (readFrontMatter(splitSections(quoted)).error) return null;
  return {
    artifact: withFile(artifact, artifact.main, quoted + text.slice(front.length)),
    rationale: "The front matter was not valid YAML until its values were put in quotes.",
  };
};
