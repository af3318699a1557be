/** Where an edit or a piece of feedback goes. Stored and public values hold it as a section's id, `new:TITLE` or `file:PATH`. */
export type Target = { kind: "section"; id: string } | { kind: "new"; title: string } | { kind: "file"; path: string };

export function parseTarget(text: string): Target {
  if (text.startsWith("new:")) return { kind: "new", title: text.slice("new:".length) };
  if (text.startsWith("file:")) return { kind: "file", path: text.slice("file:".length) };
  return { kind: "section", id: text };
}

export function formatTarget(target: Target): string {
  if (target.kind === "new") return newSection(target.title);
  return target.kind === "file" ? fileSection(target.path) : target.id;
}

export function newSection(title: string): string {
  return `new:${title}`;
}

/** The id of the one section that stands for a folder's other file. */
export function fileSection(path: string): string {
  return `file:${path}`;
}

export function isFileSection(id: string): boolean {
  return parseTarget(id).kind === "file";
}

export function nameOf(target: Target): string {
  return target.kind === "new" ? target.title : target.kind === "file" ? target.path : target.id;
}

export function isFrontMatter(target: Target): boolean {
  return target.kind === "section" && target.id === "front-matter";
}

/** A script or data file, whose numbers are not claims. */
export function isCodeFile(target: Target): boolean {
  return target.kind === "file" && !/\.(md|mdx|markdown|txt)$/i.test(target.path);
}
