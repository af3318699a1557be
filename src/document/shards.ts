import { basename, posix, resolve } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { QuorateError } from "../errors.js";
import { type Artifact, documentOf } from "./artifact.js";
import { readText, type Warn } from "./decode.js";
import { LIMITS, tooLarge } from "./limits.js";
import { readLines } from "./lines.js";
import { listFiles } from "./list-files.js";
import { comparable } from "./plain-text.js";
import { slug, splitSections } from "./sections.js";

type Shards = NonNullable<Artifact["shards"]>;
type Place = { file: string; line: number };

const LINK = /\]\(<?((?:[^()#<>]|\([^()]{0,100}\)){1,300}\.md)(?:#[^()]{0,300})?>?(?: "[^"]{0,300}")?\)/i;
const ONLY_A_LINK = /^(?:[-*+]|\d{1,3}[.)]) \W{0,2}\[[^[\]]*\]\((?:[^()]|\([^()]*\)){0,1000}\)\W{0,2}$/;

/** Reads an index, and the Markdown files that it links to in its folder, as one document with a section for each. */
export function readShards(folder: string, warn?: Warn): Artifact {
  return joinShards(folder, warn).artifact;
}

/** The same, with the file and line that each line of the document came from. */
export function joinShards(folder: string, warn?: Warn): { artifact: Artifact; places: Place[] } {
  const listed = listFiles(folder);
  const index = ["index.md", "readme.md"].flatMap((name) =>
    listed.filter((file) => file.name.toLowerCase() === name),
  )[0];
  const lines = index ? readLines(readText(index.path, LIMITS.textBytes, warn).text) : [];
  const linked = (line: string): (typeof listed)[number] | undefined => {
    const written = LINK.exec(line)?.[1]?.replace(/\\(?=[()])/g, "") ?? "";
    const targets = [written, decodePercents(written)].map((each) => posix.normalize(each).normalize());
    return listed.find((file) => targets.includes(file.name.normalize()) && file !== index);
  };
  const parts = [...new Set(lines.flatMap(({ text }) => linked(text) ?? []))];
  if (!index || parts.length === 0) {
    const advice = "Name a file in it, or add an index.md that links to the files of one document.";
    throw new QuorateError("invalid_input", `${folder} is a folder. ${advice}`);
  }
  if (parts.reduce((sum, file) => sum + file.stats.size, 0) > LIMITS.textBytes)
    throw tooLarge(folder, LIMITS.textBytes);
  const unread = listed.filter((file) => file !== index && !parts.includes(file)).map((file) => file.name);
  if (unread.length > 0)
    warn?.(`${index.name} links to no section in ${unread.slice(0, 10).join(", ")}: not read, and not copied.`);

  const own = lines.filter(
    ({ text, heading }) =>
      !(ONLY_A_LINK.test(text) && linked(text)) && !/^((table of )?contents|sections)$/i.test(heading?.title ?? ""),
  );
  const texts = [own.map((line) => line.raw).join("")];
  const places = placesOf(index.name, own);
  const files: Shards["files"] = [];
  for (const { name, path } of parts) {
    const saved = readText(path, LIMITS.textBytes, warn).text.replace(/^\ufeff/, "");
    const top = Math.min(...readLines(saved).map(({ heading }) => heading?.level ?? 7), 7);
    const text = top > 6 ? `## ${basename(name, ".md")}\n\n${saved}` : shifted(saved, 2 - top);
    for (const { title } of splitSections(text).filter(({ level }) => level === 2))
      files.push({ path: name, title, shift: top > 6 ? 1 : 2 - top });
    texts.push(text);
    // A heading that is added stands for the file's start, and one that is shifted loses its underline.
    const kept = readLines(saved).filter((_, at, all) => top === 2 || !all[at - 1]?.heading?.underlined);
    const added =
      top > 6
        ? [
            { number: 1, raw: "##" },
            { number: 1, raw: "" },
          ]
        : [];
    places.push(...placesOf(name, [...added, ...kept]));
  }
  const whole = `${texts
    .map((text) => text.trim())
    .filter(Boolean)
    .join("\n\n")}\n`;
  const name = basename(resolve(folder)).replace(/(?<=.)(\.refined)+$/, "");
  return { artifact: { ...documentOf(whole, `${name}.md`), shards: { index: index.name, files } }, places };
}

/** One for each line of a part once it is trimmed, and one for the blank line after it. */
function placesOf(file: string, lines: readonly { number: number; raw: string }[]): Place[] {
  const [first, last] = [lines.findIndex(({ raw }) => raw.trim()), lines.findLastIndex(({ raw }) => raw.trim())];
  const places = lines.slice(first, last + 1).map(({ number }) => ({ file, line: number }));
  return [...places, ...places.slice(-1)];
}

/** The reverse: each main section goes to the file that it came from, or to a new one, and the index lists them. */
export function splitShards(text: string, { index, files }: Shards): Record<string, string> {
  const written = new Map([[index, ""]]);
  const links: string[] = [];
  let current = { path: index, shift: 0 };
  for (const { level, title, heading, body } of splitSections(text)) {
    if (level === 2) {
      const known = files.find((file) => comparable(file.title) === comparable(title));
      const fresh = `${slug(title) === basename(index, ".md").toLowerCase() ? "section-" : ""}${slug(title)}.md`;
      current = known ?? { path: fresh, shift: files[0]?.shift ?? 0 };
      if (!written.has(current.path)) links.push(`- [${title}](./${current.path.replaceAll(" ", "%20")})\n`);
    }
    written.set(current.path, (written.get(current.path) ?? "") + shifted(heading, -current.shift) + body);
  }
  written.set(index, `${written.get(index)?.trimEnd()}\n\n${links.join("")}`);
  return Object.fromEntries([...written].map(([path, content]) => [path, `${content.trim()}\n`]));
}

function shifted(text: string, by: number): string {
  if (by === 0) return text;
  const lines = readLines(text);
  return lines
    .map(({ raw, heading }, at) => {
      if (lines[at - 1]?.heading?.underlined) return "";
      if (!heading || heading.level > 6) return raw;
      return `${"#".repeat(Math.min(Math.max(heading.level + by, 1), 6))} ${raw.replace(/^\s*#*\s?/, "")}`;
    })
    .join("");
}
