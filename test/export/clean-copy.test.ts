import { expect, test } from "vitest";
import { docxToMarkdown } from "../../src/document/docx-to-markdown.js";
import { exportText } from "../../src/export/index.js";
import { PNG } from "./word-files.js";

const TEXT = `# Plan

Load is 4*250*12.[^load] Write \`<details>\` or \`[^load]\`.

<details><summary>More</summary>

Inside

</details>

<table>
  <tr><th>Plan</th><th>Price</th></tr>
  <tr><td>Team</td><td>$25</td></tr>
</table>

<img alt="Flow" src="data:image/png;base64,${PNG.toString("base64")}">

\`\`\`
<img src="a.png">
\`\`\`

[^load]: Estimated
`;

test("a page shows HTML tables, pictures, folds and footnotes", async () => {
  const { bytes, warnings } = await exportText(TEXT, "html");
  expect(warnings).toEqual([]);
  for (const shown of [
    "4*250*12.<sup>[1]</sup> Write <code>&lt;details&gt;</code> or <code>[^load]</code>",
    "<p><strong>More</strong></p>\n<p>Inside</p>\n<table>",
    "<td>$25</td>",
    '<img src="data:image/png',
    "<code>&lt;img src=",
    "<p><sup>[1]</sup> Estimated</p>",
  ])
    expect(bytes.toString()).toContain(shown);
});

test("a Word file shows them too", async () => {
  const { bytes, warnings } = await exportText(TEXT, "docx");
  expect(warnings).toEqual([]);
  const { markdown } = await docxToMarkdown(bytes, "a.docx");
  expect(markdown).toMatch(/12\.\[1\].*\*\*More\*\*.*\| Team \| \$25 \|.*\(Picture: Flow\).*\[1\] Estimated/s);
});

test("no HTML of the document's becomes live, and what stays as text is named", async () => {
  const text = `<img src="x" onerror="go()"> <img src="javascript:go()" alt='"><script>go()</script>'>

<table onclick="go()"><tr><td><a href="javascript:go()">a</a><td>&lt;script>go()&lt;/script></table>

<details ontoggle="go()"><summary><img src=x onerror=go()></summary></details><div onclick="go()">b</div>`;
  const { bytes, warnings } = await exportText(text, "html");
  expect(bytes.toString()).not.toMatch(/<script|<[^<>]*(\son\w+=|javascript:)/);
  expect(warnings.join()).toMatch(/shown as text: .*<div>/);
});
