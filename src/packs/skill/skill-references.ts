import { posix } from "node:path";
import type { Finding, Measure } from "../../crew/crew.js";
import { isSafePath } from "../../document/artifact.js";
import type { Line } from "../../document/lines.js";
import { fileSection } from "../../document/target.js";
import { SCRIPT } from "./skill-commands.js";
import { structureFaults } from "./skill-structure.js";

const LINK = /\]\(<?([^()\s<>#?]{1,300})[^()]{0,300}\)/g;
const BUNDLED =
  /(?<![\w/.~-])(?:\.\/|(?:\$\{?\w{0,20}SKILL_\w{1,20}\}?|\{baseDir\})\/)?((?:references|scripts|assets)\/[\w./-]{1,200}\.[a-z]\w{0,7})\b/g;
/** Words around a path that make it the user's file, one that is yet to be made, or an example. */
const NOT_BUNDLED =
  /(?:\b(?:project|repo|repository|user)['’]s(?: own)?|\b(?:create|write|save (?:\w+ )?(?:as|to)|such as|for example,?)|\be\.g\.,?) `?(?:\.\/)?\0|\0`? (?:in|of|from) (?:the|your|their) (?:user['’]s )?(?:project|repo)|\0`?,? if (?:it exists|present)/i;
const COST = { missing: 25, outside: 10, indirect: 10 };

/**
 * 100, less 25 for a file that is named but absent, and 10 for one outside the folder or not named in the main file.
 * An absent script is a `must`.
 */
export const skillReferences: Measure = (subject) => {
  if (structureFaults(subject).length > 0) return { value: 0 };
  const { artifact, sections, text } = subject;
  const paths = [...Object.keys(artifact.files), ...Object.keys(artifact.folder?.binaries ?? {})];
  const present = new Set(
    paths.flatMap((path) => path.split("/").map((_, end, parts) => parts.slice(0, end + 1).join("/"))),
  );
  const findings: Finding[] = [];
  const reported = new Set<string>();
  let value = 100;
  for (const { file, lines } of sections.filter((section) => /\.md$/i.test(section.file))) {
    for (const line of lines) {
      for (const path of pathsIn(line, file)) {
        if (present.has(path) || reported.has(path)) continue;
        reported.add(path);
        const outside = path.startsWith("../");
        value -= outside ? COST.outside : COST.missing;
        const breaks = SCRIPT.test(path) && !NOT_BUNDLED.test(line.text.replace(path, "\0"));
        const at: Omit<Finding, "message"> = { line: line.number, file, priority: breaks ? "must" : undefined };
        if (outside) {
          const message = `${path} is outside the skill's folder, and is not installed with it. Say here what is needed from it.`;
          findings.push({ ...at, message, priority: "could" });
        } else if (isSafePath(path) && /\.(md|txt|sh|py|[cm]?js|ts|json|ya?ml)$/.test(path)) {
          findings.push({
            ...at,
            message: `${file} names ${path}, which does not exist. Write it, or correct the path.`,
            remove: [line.text],
            section: fileSection(path),
          });
        } else {
          const message = `${path} does not exist. Correct the path, or remove the reference.`;
          findings.push({ ...at, message, quote: line.text, remove: linksTo(path, line) });
        }
      }
    }
  }
  const end = sections.findLast((section) => section.file === artifact.main)?.line ?? 1;
  for (const path of paths.filter((path) => path.startsWith("references/") && !text.includes(posix.basename(path)))) {
    value -= COST.indirect;
    const message = `${artifact.main} does not name ${path}. Link it and say when to read it: references go one level deep.`;
    findings.push({ line: end, message });
  }
  return { value: Math.max(0, value), findings };
};

/** Links are relative to their file; a bare path under one of the three standard folders, to the skill. */
function pathsIn({ kind, text }: Line, file: string): string[] {
  if (kind === "front" || kind === "comment" || !/\]\(|\//.test(text)) return [];
  const links = kind === "code" ? [] : [...text.replace(/`[^`]{0,500}`/g, "").matchAll(LINK)];
  const targets = links
    .map(([, target = ""]) => target.replaceAll("%20", " "))
    .filter((target) => !/^(?:[a-z][\w+.-]{0,30}:|[/~${])/i.test(target) && /[./]/.test(target))
    .map((target) => posix.join(posix.dirname(file), target).replace(/\/$/, ""));
  const bare = [...text.replace(LINK, "]").matchAll(BUNDLED)].map(([, path = ""]) => posix.normalize(path));
  return [...targets, ...bare].filter((path) => path !== ".");
}

function linksTo(path: string, { text }: Line): string[] {
  return [path, ...(text.match(LINK) ?? []).filter((link) => link.includes(posix.basename(path)))];
}
