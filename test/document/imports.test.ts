import { join } from "node:path";
import { expect, test } from "vitest";
import { mainText } from "../../src/document/artifact.js";
import { readDocument } from "../../src/document/read-document.js";
import { ID_TABLE, numbered, part, planFile, planWith, run, withParts } from "../export/word-files.js";
import { scratch } from "../support/scratch.js";

async function read(name: string, content: string | Uint8Array) {
  const warnings: string[] = [];
  const { artifact } = await readDocument(join(scratch({ [name]: content }), name), (warning) =>
    warnings.push(warning),
  );
  return { text: mainText(artifact), warnings: warnings.join("\n") };
}

test("a Word file keeps its numbers, superscripts and own heading styles", async () => {
  const { text } = await read("plan.docx", await planFile());
  for (const kept of [
    "# 2. Requirements",
    "- REQ-2 Lock",
    "steps.\n\n2. Second step",
    "10⁶ messages",
    "\n# Risks\n",
    "is about $55,000",
  ])
    expect(text).toContain(kept);
  expect(text).not.toMatch(/Floor price|40,000/);
});

const math = (text: string) => `<m:r><m:t>${text}</m:t></m:r>`;
test.each([
  ["a field", '<w:fldSimple w:instr="DOCPROPERTY Budget"><w:r><w:t>7,500</w:t></w:r></w:fldSimple>', "7,500", /./],
  [
    "an equation",
    `<m:oMath><m:f><m:num>${math("G-C")}</m:num><m:den><m:sSup><m:e>${math("C")}</m:e><m:sup>${math("2")}</m:sup></m:sSup></m:den></m:f></m:oMath>`,
    "(G-C)/(C^2)",
    /1 equation/,
  ],
  ["a double strike", "<w:r><w:rPr><w:dstrike/></w:rPr><w:t>5</w:t></w:r><w:r><w:t>8</w:t></w:r>", "~~5~~8", /./],
  [
    "a symbol",
    '<w:r><w:t>5</w:t><w:ptab/><w:t>8</w:t><w:sym w:font="Own" w:char="F041"/></w:r>',
    "5 8",
    /unknown font/,
  ],
  ["a style's superscript", run("10") + run("6", '<w:rStyle w:val="Up"/>'), "10⁶", /./],
  ["a style's strike", run("5", '<w:rStyle w:val="Gone"/>') + run("8"), "~~5~~8", /./],
  ["a strike that is turned off", run("5", '<w:rStyle w:val="Gone"/><w:strike w:val="0"/>'), "5", /./],
  ["a raised figure", run("10") + run("6", '<w:position w:val="8"/>'), "10⁶", /./],
  ["a raised line", run("10", '<w:position w:val="8"/>') + run("6", '<w:position w:val="8"/>'), "106", /./],
  ["the Symbol font", run("5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "5 μg", /./],
  ["an asterisk", run("4*250*12, 2 * 3, __init__, a_b"), String.raw`4\*250\*12, 2 * 3, \_\_init__, a_b`, /./],
  [
    "a drop-down",
    '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="Low"/><w:listEntry w:val="High"/></w:ddList></w:ffData></w:fldChar></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>',
    "High",
    /./,
  ],
  [
    "a mixed number",
    `<m:oMath>${math("2")}<m:f><m:num>${math("1")}</m:num><m:den>${math("2")}</m:den></m:f></m:oMath>`,
    "2 1/2",
    /1 equation/,
  ],
  ["a chart", "<w:r><w:t>See:</w:t><w:drawing/></w:r>", "See:", /charts, shapes/],
])("%s in a Word file is kept or named", async (_, xml, kept, warning) => {
  const { text, warnings } = await read("plan.docx", await planWith(`<w:p>${xml}</w:p>`));
  expect(text.split("\n")[0]).toBe(kept);
  expect(warnings).toMatch(warning);
});

test.each([
  ["10<sup>6</sup>, CO<sub>2</sub>, 1<sup>st</sup>, x<sup>1.5</sup>", "10⁶, CO₂, 1st, x^(1.5)"],
  ["<style>@import url(a);.a,.b{vertical-align:super}</style>10<span class=b>3</span>", "10³"],
  ['<style>.c{text-decoration:line-through}</style><span class="c">5</span>8', "~~5~~8"],
  ["<style>@media print{.p{display:none}}</style><p class=p>Shown<p hidden>Not<p style='display: none'>Not", "Shown"],
  ['<ul class="inline-task-list"><li class="checked">Done<li>Open</ul>', "- [x] Done\n- [ ] Open"],
  ['<ol type="a"><li>One<li value="5">Five</ol>', "- a. One\n- e. Five"],
  [
    "<style>span.old{text-decoration:line-through} .doc .up{vertical-align:super} #no,p>b{display:none}</style><body class=doc><span class=old>5</span>8 10<i class=old><span class=up>6</span></i><p id=no>Not<p><b>Not</b>",
    "~~5~~8 10*⁶*",
  ],
  ["<style>p.a{display:block} .a{display:none} p:hover{display:none}</style><p class=a>Shown", "Shown"],
  ["<style>ol{list-style:upper-roman} ol li{text-decoration:line-through}</style><ol><li>One</ol>", "- I. ~~One~~"],
  ["<ul style='text-decoration:line-through'><li>One</ul>", "- ~~One~~"],
  [
    "<math><msup><mn>10</mn><mn>6</mn></msup></math>, <math><mn>2</mn><mfrac><mn>1</mn><mn>2</mn></mfrac><annotation>x</annotation></math>",
    "10⁶, 2 1/2",
  ],
  ["<ul><li aria-checked=true><p>Done<li aria-checked=false><p>Open</ul>", "- [x] Done\n- [ ] Open"],
  ["<p>Click <button>Renew</button> now.<div class=footer>Without VAT</div>", "Click Renew now.\n\nWithout VAT"],
  [
    "<input value=4500> <select><option>Low<option selected>High</select> <input type=radio checked> yes<input type=hidden value=7>",
    "4500 High [x] yes",
  ],
  ['<h2 id="footer">Footer</h2>', "## Footer"],
  ['<details><summary style="font-size:1.5em">Risks</summary><p>Few.</details>', "## Risks\n\nFew."],
])("a page is read as it is shown: %s", async (html, shown) => {
  expect((await read("page.html", html)).text).toBe(`${shown}\n`);
});

const archive = (html: string) =>
  `MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html; charset=UTF-8\nContent-Transfer-Encoding: quoted-printable\n\n${html}\n--b--\n`;

test("Confluence's Word export is read, within the limits", async () => {
  expect((await read("page.doc", archive("<h1 id=3D'a'>Caf=C3=A9 pl=\nan</h1>"))).text).toBe("# Café plan\n");
  await expect(read("deep.doc", archive("<div>\n".repeat(500)))).rejects.toThrow("nested");
  await expect(read("old.doc", Buffer.from("d0cf11e0a1b11ae100000000", "hex"))).rejects.toThrow("Save it as .docx");
});

test("Notion's toggle headings are sections", async () => {
  const { text, warnings } = await read(
    "page.md",
    "- ## Risks\n    \n    Few.\n    - One\n        - Two\n    - ### Cost\n        Low.\n\nEnd.\n",
  );
  expect(text).toBe("## Risks\n\nFew.\n- One\n    - Two\n### Cost\nLow.\n\nEnd.\n");
  expect(warnings).toContain("toggle headings");
});

test("a Word file that a script saved under another prefix reads the same", async () => {
  const file = await planFile();
  const renamed = withParts(file, {
    "word/document.xml": (xml) => xml.replace(/\bw(?=[:=])(?<!:w(?==)(?<!xmlns:w))/g, "ns0"),
  });
  expect(part(renamed)).toContain("<ns0:body>");
  expect(await read("plan.docx", renamed).then(({ text }) => text)).toBe((await read("plan.docx", file)).text);
});

test("automatic numbers stand in empty cells, and run on where a level never restarts", async () => {
  const list = [0, 1, 0, 1].map((level) => numbered(90, level, run("Item"))).join("");
  const { text } = await read("plan.docx", await planWith(list + ID_TABLE));
  expect(text).toMatch(/REQ-1 Item\n2\. Item\s+- REQ-2 Item/);
  expect(text).toContain("| FR-1 | Send a text |\n| FR-2 | Lock the slot |");
});

test.each([
  ['<img src="data:image/png;base64,AAAA">', /^[^\n]*1 embedded picture: left out[^\n]*$/],
  ['<div id="footer">Without VAT</div>', /footer: not read \(“Without VAT”\)/],
  ["<style>p:unknown{display:none}</style>", /1 style rule: not applied/],
])("what a page loses is named: %s", async (html, warning) => {
  expect((await read("page.html", `<p>Text</p>${html}`)).warnings).toMatch(warning);
});

test("an index may link to a name with brackets or escapes", async () => {
  const folder = scratch({
    "index.md": "# Plan\n\n- [Risks (top)](./risks-(top).md)\n- [Über](./%C3%BCber.md)\n- [All](100%.md)\n",
    "risks-(top).md": "# Risks\n",
    "über.md": "# Über\n",
    "100%.md": "# All\n",
  });
  expect(mainText((await readDocument(folder)).artifact)).toBe("# Plan\n\n## Risks\n\n## Über\n\n## All\n");
});
