import type { Fix } from "../../crew/crew.js";
import { withFile } from "../../document/artifact.js";
import { splitSections } from "../../document/sections.js";
import { readFrontMatter } from "./read-front-matter.js";

/** Quotes one-line values that hold ": ", the commonest reason that a skill's front matter is not YAML. */
export const quoteFrontMatter: Fix = ({ artifact, sections, text }) => {
  const front = sections[0]?.body ?? "";
  if (!readFrontMatter(sections).error) return null;
  const quoted = front.replace(/^([\w-]{1,80}: )([^\s"'[{|>].*)$/gm, (line, key: string, value: string) =>
    /:( |$)|^[`@%*]/.test(value) ? key + JSON.stringify(value.trim()) : line,
  );
  if (readFrontMatter(splitSections(quoted)).error) return null;
  return {
    artifact: withFile(artifact, artifact.main, quoted + text.slice(front.length)),
    rationale: "The front matter was not valid YAML until its values were put in quotes.",
  };
};
