import { strToU8, zipSync } from "fflate";
import { expect, it } from "vitest";
import { narrowKeywords, readKeywordExport } from "../../src/packs/seo/sources/keyword-export.js";

const read = (text: string) => readKeywordExport({ name: "export.csv", text });
const zip = (files: Record<string, string>) =>
  `base64:${Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])))).toString("base64")}`;

it.each([
  [
    "Keyword Planner",
    'Keyword Stats 2024\r\n"May 1, 2023 - April 30, 2024"\r\nKeyword\tAvg. monthly searches\tCompetition\r\n\t900\t\r\nGreen tea\t1200\tHigh\r\n',
    { volume: 1200, difficulty: null },
  ],
  [
    "Ahrefs",
    '#,Keyword,Global volume,Volume,KD,Intents\n1,green tea,9000,1200,0,"Informational,Branded"',
    { volume: 1200, difficulty: 0, intents: "informational,branded" },
  ],
  [
    "Semrush",
    "Keyword;Intent;Volume;Keyword Difficulty;CPC\ngreen tea;Commercial, Transactional;1.200;;0,45",
    { volume: 1200, difficulty: null, intents: "commercial, transactional" },
  ],
  [
    "Search Console",
    "Top queries,Clicks,Impressions\ngreen tea,4,310\nGreen Tea,1,2\nTotal,5,312",
    { volume: null, impressions: 310 },
  ],
  ["a sheet titled Keywords", "Keywords\n\nKeyword,Volume\ngreen tea,7", { volume: 7 }],
  ["a single column", "Keyword\ngreen tea\n", { volume: null }],
])("reads %s", async (_, text, row) => {
  expect(await read(text)).toMatchObject([{ keyword: "green tea", ...row }]);
});

it.each([
  ["1,200", 1200],
  ["1 200 000", 1_200_000],
  ["1.200,00", 1200],
  ["50.0", 50],
  ["1.300E+03", 1300],
  ["1.5K", 1500],
  ["1K – 10K", 1000],
  ["0", 0],
  ["n/a", null],
  ["", null],
])("reads the volume %j", async (cell, volume) => {
  expect(await read(`Keyword\tVolume\ntea\t${cell}`)).toMatchObject([{ volume }]);
});

it("reads a workbook", async () => {
  const cell = (at: string, text: string) => `<c r="${at}" t="inlineStr"><is><t>${text}</t></is></c>`;
  const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const workbook = zip({
    "xl/workbook.xml": `<workbook xmlns:r="${relations}"><sheets><sheet name="All" sheetId="1" r:id="r1"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="r1" Type="${relations}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
    "xl/worksheets/sheet1.xml": `<worksheet><sheetData><row r="1">${cell("A1", "Keyword")}${cell("B1", "Volume")}</row><row r="2">${cell("A2", "tea")}<c r="B2"><v>40</v></c></row></sheetData></worksheet>`,
  });
  expect(await read(workbook)).toMatchObject([{ keyword: "tea", volume: 40 }]);
});

it.each([
  ["Report\nPage;Clicks;Position\n/a;1;2", "Columns found: Page, Clicks, Position."],
  ["Keyword,Volume\n", "no keywords"],
  ['Keyword,Volume\n"tea,1\ncake,2', "cannot be read"],
  [zip({ "Queries.csv": "Top queries\ntea" }), "Unpack it"],
])("says what is wrong with %j", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

it("narrows 50,000 rows to the closest, and among those the most searched for", async () => {
  const rows = Array.from(
    { length: 50_000 },
    (_, at) => `${at % 100 === 0 ? "green teas" : "green paint"} ${at},${at}`,
  );
  const kept = narrowKeywords(await read(`Keyword,Volume\n${rows.join("\n")}`), "green tea", 2);
  expect(kept.map(({ keyword }) => keyword)).toEqual(["green teas 49900", "green teas 49800"]);
});
