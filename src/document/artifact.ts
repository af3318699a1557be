/** What a stage makes: a Markdown file, a folder of files, or a record with its readable form. */
export interface Artifact {
  /** The Markdown file that is split into sections. */
  main: string;
  /** Text by relative path, with `/` between folders. */
  files: Record<string, string>;
  /** Set for a folder: its name, and what is carried along unread. */
  folder?: { name: string; binaries: Record<string, string>; executable: string[] };
  /** The `data:` pictures that were taken out of the main text, by the address that stands for each. */
  embedded?: Record<string, string>;
  /** Set for a document that was read from an index and a file for each section. */
  shards?: { index: string; files: { path: string; title: string; shift: number }[] };
  /** Set for a record: its typed data. */
  data?: unknown;
}

export function documentOf(text: string, name = "document.md"): Artifact {
  return { main: name, files: { [name]: text } };
}

export function mainText(artifact: Artifact): string {
  return artifact.files[artifact.main] ?? "";
}

export function withFile(artifact: Artifact, path: string, text: string): Artifact {
  return { ...artifact, files: { ...artifact.files, [path]: text } };
}

/** Whether a path from a model stays inside its folder, on every system. */
export function isSafePath(path: string): boolean {
  const plain = /^[\p{L}\p{N}_][\p{L}\p{N}_.\- ]{0,99}$/u;
  const reserved = /^(con|prn|aux|nul|com\d|lpt\d|__proto__)(\.|$)|[. ]$/i;
  const parts = path.split("/");
  return parts.length <= 8 && parts.every((part) => plain.test(part) && !reserved.test(part));
}

/** Whether a folder can take a new file there, on a system that ignores letter case too. */
export function canAddFile({ files, folder }: Artifact, path: string): boolean {
  const wanted = path.toLowerCase();
  const taken = Object.keys({ ...files, ...folder?.binaries }).map((each) => each.toLowerCase());
  const clashes = taken.some(
    (each) => each === wanted || each.startsWith(`${wanted}/`) || wanted.startsWith(`${each}/`),
  );
  return folder !== undefined && isSafePath(wanted) && !clashes;
}

/** Every file's text, as one. */
export function allText({ files }: Pick<Artifact, "files">): string {
  return Object.values(files).join("\n\n");
}
