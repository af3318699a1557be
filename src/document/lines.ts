// People's Markdown is often not CommonMark (`#Tight` headings, bold lines as headings, indented bodies), and edits
// must keep every other byte, so structure is read line by line here, in one pass, and not by a CommonMark parser.

export type LineKind = "blank" | "front" | "fence" | "code" | "comment" | "heading" | "rule" | "row" | "item" | "prose";

export interface Line {
  /** From 1. */
  number: number;
  /** As saved, with its line end. */
  raw: string;
  /** Trimmed, composed (NFC), with plain spaces and no byte order mark. */
  text: string;
  /** A table's divider and a heading's underline are `rule`. */
  kind: LineKind;
  heading?: { level: number; title: string; underlined?: boolean };
}

/** A bold line sits below every real heading. */
export const BOLD_LEVEL = 7;

export function readLines(source: string): Line[] {
  const lines = (source.match(/[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+/g) ?? []).map(
    (raw, index): Line => ({ number: index + 1, raw, text: clean(raw), kind: "prose" }),
  );
  const front = frontMatterLength(lines);
  let fence: string | undefined;
  let comment = false;
  for (const [index, line] of lines.entries()) {
    const marks = /^(?:[-*+] |\d{1,3}[.)] )?(`{3,}|~{3,})/.exec(line.text);
    const rest = marks ? line.text.slice(marks[0].length) : "";
    if (index < front) line.kind = "front";
    else if (fence) {
      const closes = line.text.startsWith(fence) && rest === "";
      line.kind = closes ? "fence" : "code";
      if (closes) fence = undefined;
    } else if (comment || line.text.startsWith("<!--")) {
      comment = !line.text.includes("-->");
      line.kind = comment || line.text.endsWith("-->") ? "comment" : "prose";
    } else if (marks && !rest.includes("`")) {
      fence = marks[1];
      line.kind = "fence";
    } else classify(line, lines[index - 1], lines[index - 2]);
  }
  promoteBoldLines(lines);
  return lines;
}

function clean(raw: string): string {
  if (/^[ -~\r\n]*$/.test(raw)) return raw.trim();
  return raw
    .normalize("NFC")
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/[\t\u00a0\u2007\u202f]/g, " ")
    .trim();
}

function frontMatterLength(lines: Line[]): number {
  // After a blank line, only a field in lower case tells front matter from a rule above prose.
  const opens =
    /^(#|[\w"'-]{1,80} ?:)/.test(lines[1]?.text ?? "") ||
    (lines[1]?.text === "" && /^[a-z][\w-]{0,79}:/.test(lines[2]?.text ?? ""));
  if (lines[0]?.text !== "---" || !opens) return 0;
  const end = lines.findIndex((line, index) => index > 0 && /^(---|\.\.\.)$/.test(line.text));
  return lines.slice(1, Math.max(end, 0)).some((line) => /^[\w"'-]{1,80} ?:/.test(line.text)) ? end + 1 : 0;
}

function classify(line: Line, previous: Line | undefined, before: Line | undefined): void {
  const { text } = line;
  const hashes = /^(#{1,6})(?: |(?=[^#\s\d!]|\d{1,2}[.)]))/.exec(text);
  if (text === "") line.kind = "blank";
  else if (hashes?.[1] && text.length < 400 && !/^( {4}|\t)/.test(line.raw)) {
    setHeading(line, hashes[1].length, text.slice(hashes[1].length).replace(/ #+$/, ""));
  } else if (/^(={2,}|-{2,})$/.test(text) && previous && before?.kind !== "prose" && isTitleLike(previous)) {
    setHeading(previous, text[0] === "=" ? 1 : 2, previous.text, true);
    line.kind = "rule";
  } else if (text.length > 2 && /^([-|: ]+|[*_= ]+)$/.test(text)) line.kind = /[-*_=]/.test(text) ? "rule" : "row";
  else if (text.startsWith("|")) line.kind = "row";
  else if (/^([-*+•]|\d{1,3}[.)])( |$)/.test(text)) line.kind = "item";
}

function isTitleLike(line: Line): boolean {
  const numbered = line.kind === "item" && /^\d/.test(line.raw);
  return (line.kind === "prose" || numbered) && line.text.length <= 100 && !/[.,;]$|:\*{0,2} /.test(line.text);
}

function setHeading(line: Line, level: number, title: string, underlined?: boolean): void {
  line.kind = "heading";
  line.heading = { level, title: title.replace(/\*\*|__|<\/?[a-z]{1,8}>|\\/g, "").trim(), underlined };
}

/** Bold lines are headings only in a document that has almost no real ones; elsewhere they are labels. */
function promoteBoldLines(lines: Line[]): void {
  const real = lines.filter((line) => line.heading).length;
  if (real > 2) return;
  const bold = lines.filter(
    (line) =>
      (line.kind === "prose" || line.kind === "item") && /^(\d{1,2}[.)] )?(\*\*|__)[^*_]{2,100}\2:?$/.test(line.text),
  );
  if (bold.length > real) for (const line of bold) setHeading(line, BOLD_LEVEL, line.text.replace(/:(\W{2})?$/, ""));
}
