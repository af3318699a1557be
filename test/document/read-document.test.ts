import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { mainText } from "../../src/document/artifact.js";
import { checkText, readDocument } from "../../src/document/read-document.js";
import { scratch } from "../support/scratch.js";

const MB = 1024 * 1024;
const read = (name: string, content: string | Uint8Array) => readDocument(join(scratch({ [name]: content }), name));
const fromHtml = async (html: string) => mainText((await read("page.html", html)).artifact);

const NS = "http://schemas.openxmlformats.org";
const W = `xmlns:w="${NS}/wordprocessingml/2006/main" xmlns:r="${NS}/officeDocument/2006/relationships"`;
const run = (text: string) => `<w:r><w:t>${text}</w:t></w:r>`;
const paragraph = (text: string, properties = "") => `<w:p><w:pPr>${properties}</w:pPr>${run(text)}</w:p>`;
const row = (...cells: string[]) => `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join("")}</w:tr>`;

function docx(body: string) {
  return zipSync({
    "word/document.xml": strToU8(`<w:document ${W}><w:body>${body}</w:body></w:document>`),
    "word/numbering.xml": strToU8(
      `<w:numbering ${W}><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/></w:lvl></w:abstractNum>
       <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`,
    ),
    "word/_rels/document.xml.rels": strToU8(
      `<Relationships xmlns="${NS}/package/2006/relationships"><Relationship Id="link" Target="https://example.com/a"
       Type="${NS}/officeDocument/2006/relationships/hyperlink"/></Relationships>`,
    ),
  });
}

it("keeps Markdown as it was saved", async () => {
  const text = "\ufeff# Title\r\n\r\n<div>Body</div>";
  expect(await read("a.md", Buffer.from(text, "utf16le"))).toEqual({
    artifact: { main: "a.md", files: { "a.md": text } },
    encoding: "utf-16le",
    converted: false,
  });
});

it("reads a .docx file with its headings, lists, tables and links", async () => {
  const bullet = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>';
  const body = [
    paragraph("1. Goals", '<w:pStyle w:val="Heading1"/>'),
    paragraph("Fast [TBD]", bullet) + paragraph("Cheap", bullet),
    `<w:tbl>${row("Metric", "Target")}${row("", "5%")}</w:tbl>`,
    `<w:p><w:hyperlink r:id="link">${run("Study")}</w:hyperlink></w:p>`,
  ];
  const { artifact, converted } = await read("Plan.DOCX", docx(body.join("")));
  expect(converted).toBe(true);
  expect(artifact.files).toEqual({
    "Plan.md":
      "# 1. Goals\n\n- Fast [TBD]\n- Cheap\n\n| Metric | Target |\n| --- | --- |\n|  | 5% |\n\n[Study](https://example.com/a)\n",
  });
});

describe("HTML", () => {
  it("keeps a wiki page's text, and drops what surrounds it", async () => {
    const page = `<!DOCTYPE html><html><head><title>Launch</title><style>p { color: red }</style></head><body>
      <div id="breadcrumb-section">Home</div><script>if (a < b) go("<div>")</script><!-- <div> -->
      <h2><strong>Risks</strong></h2><p>R&amp;D<img alt="A chart" src="data:image/png;base64,AAAA"><img src="b.png"></p>
      <ol start="3"><li><p>One</p><ul><li>Inner</li></ul></li><li>Two</li></ol>
      <pre>a<br>  \`\`\`b</pre><div id="footer">Generated</div></body></html>`;
    expect(await fromHtml(page)).toBe(
      "# Launch\n\n## Risks\n\nR&D(Picture: A chart)![](b.png)\n\n3. One\n\n   - Inner\n4. Two\n\n````\na\n  ```b\n````\n",
    );
  });

  it("keeps columns in line through merged cells, paragraphs and bars", async () => {
    const table = `<table><caption>Plan</caption><tr><td colspan=2>When<td>What
      <tr><td rowspan=2>Q1<td>Jan<td><p>a|b</p><ul><li>c</ul><tr><td>Feb<td></table>`;
    expect(await fromHtml(table)).toBe(
      "Plan\n\n| When | | What |\n| --- | --- | --- |\n| Q1 | Jan | a\\|b<br>- c |\n| | Feb |  |\n",
    );
  });

  it("finds the sections inside a table that only lays out the page", async () => {
    expect(await fromHtml("<table><tr><td><h1>Goals</h1><p>Grow.</p></td></tr></table>")).toBe("# Goals\n\nGrow.\n");
  });

  it("converts long runs of paragraphs, items and rows like short ones", async () => {
    const numbers = Array.from({ length: 600 }, (_, index) => index + 1);
    const each = (write: (n: number) => string) => numbers.map(write).join("");
    const html = `${each((n) => `<p>P${n}</p>`)}<ol>${each((n) => `<li>I${n}</li>`)}</ol>
      <table><tr><td>a<td>b${each((n) => `<tr><td>${n}<td>x`)}</table>`;
    expect(await fromHtml(html)).toBe(
      `${each((n) => `P${n}\n\n`)}${each((n) => `${n}. I${n}\n`)}\n| a | b |\n| --- | --- |\n${each((n) => `| ${n} | x |\n`)}`,
    );
  });

  it("closes up endless gaps", async () => {
    const html = `<p>a${"&nbsp;".repeat(100_000)}b${"<br>".repeat(20_000)}c</p>`;
    expect(await fromHtml(html)).toBe("a b  \n\nc\n");
  });

  it("does not count embedded pictures as text", async () => {
    expect(await fromHtml(`<p>Hi<img src="data:image/png;base64,${"A".repeat(5 * MB)}"></p>`)).toBe("Hi\n");
  });
});

it.each([
  ["empty.md", () => "\ufeff \n", "invalid_input", "is empty"],
  ["empty.docx", () => "", "invalid_input", "is empty"],
  ["empty.html", () => "<html><body></body></html>", "invalid_input", "is empty"],
  ["a.pdf", () => "%PDF-1.7\n", "invalid_input", "is not a readable PDF"],
  ["large.txt", () => `%PDF-1.7\n${"x".repeat(5 * MB)}`, "invalid_input", "is a PDF"],
  ["a.png", () => new Uint8Array([0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, 0, 0, 0, 13]), "invalid_input", "binary"],
  ["a.rtf", () => "{\\rtf1 Hi}", "invalid_input", "Save it as .docx"],
  ["text.docx", () => "# Not Word", "invalid_input", "not a readable .docx"],
  ["cut.docx", () => docx(paragraph("Hi")).subarray(0, 200), "invalid_input", "not a readable .docx"],
  ["long.md", () => "x".repeat(2 * MB + 1), "limit_exceeded", "2 MB"],
  ["long.html", () => `<p>${"x".repeat(3 * MB)}`, "limit_exceeded", "2 MB"],
  ["long.docx", () => docx(paragraph("x".repeat(3 * MB))), "limit_exceeded", "2 MB"],
  ["bomb.docx", () => docx(" ".repeat(21 * MB)), "limit_exceeded", "Unpacked"],
  ["quotes.md", () => `${">".repeat(5000)} x`, "limit_exceeded", "nested"],
  ["brackets.md", () => "[".repeat(5000), "limit_exceeded", "nested"],
  [
    "lists.md",
    () => Array.from({ length: 150 }, (_, n) => `${"  ".repeat(n)}- x\n`).join(""),
    "limit_exceeded",
    "nested",
  ],
  ["deep.html", () => "<div>".repeat(50_000), "limit_exceeded", "nested"],
  ["deep.docx", () => docx("<w:sdt>".repeat(5000)), "limit_exceeded", "nested"],
  ["many.html", () => "<br>".repeat(200_000), "limit_exceeded", "elements"],
])("refuses %s", async (name, content, code, cause) => {
  await expect(read(name, content())).rejects.toMatchObject({ code, message: expect.stringContaining(cause) });
});

it("refuses a folder and a missing file", async () => {
  const folder = scratch();
  await expect(readDocument(folder)).rejects.toThrow("is a folder");
  await expect(readDocument(join(folder, "gone.md"))).rejects.toThrow("gone.md does not exist");
});

it("checks text that is given directly", () => {
  expect(() => checkText("a\0b", "The input")).toThrow("The input is binary");
  expect(() => checkText(`${"- item\n  - inner\n".repeat(500)}${"- ".repeat(200)}`, "The input")).not.toThrow();
});
