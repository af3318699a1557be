import { execFileSync, spawnSync } from "node:child_process";
import * as docx from "docx";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";

export const hasPandoc = spawnSync("pandoc", ["--version"]).status === 0;

/** What an independent reader makes of a file. */
export function pandoc(bytes: Uint8Array, changes: "accept" | "reject" | "all", to = "gfm"): string {
  return execFileSync("pandoc", ["-f", "docx", "-t", to, "--wrap=none", `--track-changes=${changes}`], {
    input: bytes,
  }).toString();
}

/** Without padding, and without the emptied rows and items that pandoc 2 leaves of those that are rejected or deleted. */
export function tidy(markdown: string): string {
  const lines = markdown.split("\n").filter((line) => !/^[\s|:-]*$|^\d+\.\s*$|^<!-- -->$/.test(line));
  return lines.map((line) => line.replace(/\s+/g, " ").trim()).join("\n");
}

export const part = (bytes: Uint8Array, path = "word/document.xml") =>
  strFromU8(unzipSync(bytes)[path] ?? new Uint8Array());

export function withParts(bytes: Uint8Array, edits: Record<string, (xml: string) => string>) {
  const changed = Object.entries(edits).map(([path, edit]) => [path, strToU8(edit(part(bytes, path)))]);
  return zipSync({ ...unzipSync(bytes), ...Object.fromEntries(changed) });
}

export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

const { Paragraph, TextRun } = docx;
const text = (...children: (string | docx.ParagraphChild)[]) =>
  new Paragraph({ children: children.map((each) => (typeof each === "string" ? new TextRun(each) : each)) });
const listed = (reference: string, words: string, more = {}) =>
  new Paragraph({ text: words, numbering: { reference, level: 0 }, ...more });
const heading = (words: string) => listed("sections", words, { heading: "Heading1" });
const row = (...cells: string[]) =>
  new docx.TableRow({ children: cells.map((cell) => new docx.TableCell({ children: [text(cell)] })) });
const list = (reference: string, pattern: string, format: "decimal" | "bullet" = "decimal") => ({
  reference,
  levels: [{ level: 0, format, text: pattern }],
});
const byBob = { author: "Bob", date: "2026-01-01T00:00:00Z" };

/** A made-up plan, with most of what Word can hold. */
export function planFile(): Promise<Buffer> {
  const children = [
    new Paragraph({ text: "Refill by text", heading: "Title" }),
    heading("Problem"),
    text(
      new docx.CommentRangeStart(0),
      "We lose 90 slots a week.",
      new docx.CommentRangeEnd(0),
      new TextRun({ children: [new docx.CommentReference(0)] }),
    ),
    text(
      "The budget is ",
      new docx.DeletedTextRun({ ...byBob, id: 1, text: "$40,000" }),
      new docx.InsertedTextRun({ ...byBob, id: 2, text: "about $55,000 a year" }),
      ".",
    ),
    text(
      "We expect 10",
      new TextRun({ text: "6", superScript: true }),
      " messages from ",
      new TextRun({ text: "four clinics", bold: true }),
      new docx.FootnoteReferenceRun(1),
      " in the first year.",
      new TextRun({ text: " Floor price $9.", vanish: true }),
    ),
    text(
      "Read the ",
      new docx.ExternalHyperlink({ link: "https://example.com/study", children: [new TextRun("study")] }),
      " for more of the detail.",
    ),
    heading("Requirements"),
    listed("requirements", "Send a text when a slot is free."),
    listed("requirements", "Lock the slot at the first reply."),
    listed("steps", "First step"),
    text("A note between the steps."),
    listed("steps", "Second step"),
    new docx.Table({
      rows: [
        row("Plan", "Price", "Owner"),
        row("Basic", "$10", ""),
        row("Team", "$25", "Sales"),
        row("Trial", "Free", "Support"),
      ],
    }),
    heading("Flow"),
    text(
      new docx.ImageRun({
        type: "png",
        data: PNG,
        transformation: { width: 40, height: 40 },
        altText: { name: "flow", description: "The flow" },
      }),
    ),
    listed("bullets", "Patients reply by text."),
    listed("bullets", "Staff see the result."),
    new Paragraph({ text: "Risks", style: "OwnHeading" }),
    text("Two patients may claim one slot."),
  ];
  return docx.Packer.toBuffer(
    new docx.Document({
      styles: { paragraphStyles: [{ id: "OwnHeading", name: "Own Heading", basedOn: "Heading1" }] },
      numbering: {
        config: [
          list("sections", "%1."),
          list("requirements", "REQ-%1"),
          list("steps", "%1."),
          list("bullets", "•", "bullet"),
        ],
      },
      comments: { children: [{ id: 0, author: "Ann", children: [text("Finance says 120, not 90.")] }] },
      footnotes: { 1: { children: [text("Counted in March by the desk.")] } },
      sections: [{ headers: { default: new docx.Header({ children: [text("Confidential")] }) }, children }],
    }),
  );
}

export const run = (words: string, properties = "") =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${words}</w:t></w:r>`;
export const numbered = (list: number, level: number, content = "") =>
  `<w:p><w:pPr><w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="${list}"/></w:numPr></w:pPr>${content}</w:p>`;
const idRow = (id: string, words: string) => `<w:tr><w:tc>${id}</w:tc><w:tc><w:p>${run(words)}</w:p></w:tc></w:tr>`;
export const ID_TABLE = `<w:tbl>${idRow(`<w:p>${run("ID")}</w:p>`, "Need")}${idRow(numbered(91, 0), "Send a text")}${idRow(numbered(91, 0), "Lock the slot")}</w:tbl>`;

/** The plan, opened by `body`, with the character styles Up and Gone, and the lists 90 (1., REQ-1) and 91 (FR-1). */
export async function planWith(body: string) {
  const style = (id: string, inner: string) => `<w:style w:type="character" w:styleId="${id}">${inner}</w:style>`;
  const level = (at: number, pattern: string, more = "") =>
    `<w:lvl w:ilvl="${at}"><w:numFmt w:val="decimal"/>${more}<w:lvlText w:val="${pattern}"/></w:lvl>`;
  const numbering = (id: number, levels: string) =>
    `<w:abstractNum w:abstractNumId="${id}">${levels}</w:abstractNum><w:num w:numId="${id}"><w:abstractNumId w:val="${id}"/></w:num>`;
  const styles = [
    style("Raised", '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'),
    style("Up", '<w:basedOn w:val="Raised"/>'),
    style("Gone", "<w:rPr><w:strike/></w:rPr>"),
  ];
  const lists = [
    numbering(90, level(0, "%1.") + level(1, "REQ-%2", '<w:lvlRestart w:val="0"/>')),
    numbering(91, level(0, "FR-%1")),
  ];
  return withParts(await planFile(), {
    "word/document.xml": (xml) => xml.replace("<w:body>", (start) => start + body),
    "word/styles.xml": (xml) => xml.replace("</w:styles>", `${styles.join("")}$&`),
    "word/numbering.xml": (xml) => xml.replace("</w:numbering>", `${lists.join("")}$&`),
  });
}
