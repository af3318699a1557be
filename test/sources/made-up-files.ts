import { strToU8, zipSync } from "fflate";

/** A PDF whose pages hold these lines, each as [text, size]. A page with none stands for a scan. */
export function pdfOf(pages: [string, number][][]) {
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${4 + 2 * index} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ...pages.flatMap((lines, index) => {
      const stream = lines
        .map(([text, size], at) => `BT /F ${size} Tf 50 ${750 - 16 * at} Td (${text}) Tj ET`)
        .join("\n");
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >> /Contents ${5 + 2 * index} 0 R >>`,
        `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let file = "%PDF-1.4\n";
  const offsets = objects.map((object, index) => {
    const offset = file.length;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return `${String(offset).padStart(10, "0")} 00000 n \n`;
  });
  const size = objects.length + 1;
  return `${file}xref\n0 ${size}\n0000000000 65535 f \n${offsets.join("")}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF`;
}

/** A workbook of sheets, each a map from a cell such as B4 to its value. */
export function workbookOf(sheets: Record<string, Record<string, string | number>>, more = {}) {
  const [main, office] = ["spreadsheetml/2006/main", "officeDocument/2006/relationships"].map(
    (path) => `http://schemas.openxmlformats.org/${path}`,
  );
  const names = Object.keys(sheets);
  const cell = ([at, value]) =>
    typeof value === "number"
      ? `<c r="${at}"><v>${value}</v></c>`
      : `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const rowsOf = (cells) =>
    [...new Set(Object.keys(cells).map((at) => at.slice(1)))].map(
      (row) =>
        `<row r="${row}">${Object.entries(cells)
          .filter(([at]) => at.slice(1) === row)
          .map(cell)
          .join("")}</row>`,
    );
  const files = {
    "xl/workbook.xml": `<workbook xmlns="${main}" xmlns:r="${office}"><sheets>${names.map((name, n) => `<sheet name="${name}" sheetId="${n + 1}" r:id="r${n}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${names.map((_, n) => `<Relationship Id="r${n}" Type="${office}/worksheet" Target="worksheets/s${n}.xml"/>`).join("")}</Relationships>`,
    ...Object.fromEntries(
      names.map((name, n) => [
        `xl/worksheets/s${n}.xml`,
        `<worksheet xmlns="${main}"><sheetData>${rowsOf(sheets[name]).join("")}</sheetData></worksheet>`,
      ]),
    ),
    ...more,
  };
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));
}

/** 20 respondents: 8 name handoffs, and 3 of those would pay 12 or more. */
export const SURVEY = `id,pain,price\n${Array.from({ length: 20 }, (_, n) => `R${n},${n < 8 ? "Handoffs" : "Price"},${n % 3 ? 5 : 12}`).join("\n")}\n`;

export const RESEARCH = {
  "research/model.xlsx": workbookOf({
    Notes: { A1: "Made up" },
    Budget: { B3: "Item", C3: "USD", B5: "Total budget", C5: 620000 },
  }),
  "research/market.pdf": pdfOf([
    [
      ["Market", 18],
      ["Spend is growing in the region.", 11],
    ],
    [
      ["Of 23 entrants, only 3 made", 11],
      ["a profit.", 11],
    ],
  ]),
  "research/survey.csv": SURVEY,
  "research/scan.pdf": pdfOf([[]]),
  "research/photo.png": Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0]),
};
