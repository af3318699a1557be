import { DOMParser, type Element } from "@xmldom/xmldom";
import type { WordFile } from "../../document/word/word-file.js";
import { descendants } from "../../document/word/xml.js";

const DRAWING = "http://schemas.openxmlformats.org/drawingml/2006";
const EMU_PER_PIXEL = 9525;
const WIDEST = 600;

/** Whether a new Word file can hold the picture at that address. Google Docs embeds every picture as PNG. */
export function isEmbeddable(address: string): boolean {
  return /^data:image\/png;base64,iVBORw0KGgo[\w+/]{21}/.test(address);
}

/** A run that shows an embedded picture, no wider than the page. */
export function pictureRun(file: WordFile, address: string, description: string): Element {
  const bytes = Buffer.from(address.slice(address.indexOf(",") + 1), "base64");
  const [width, height] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  const scale = EMU_PER_PIXEL * Math.min(1, WIDEST / width);
  const size = `cx="${Math.round(width * scale)}" cy="${Math.round(height * scale)}"`;
  const { relation, number } = file.addPng(bytes);
  const xml = `<wp:inline xmlns:wp="${DRAWING}/wordprocessingDrawing" xmlns:a="${DRAWING}/main" xmlns:pic="${DRAWING}/picture" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><wp:extent ${size}/><wp:docPr id="${number}" name="Picture ${number}"/><a:graphic><a:graphicData uri="${DRAWING}/picture"><pic:pic><pic:nvPicPr><pic:cNvPr id="0" name=""/><pic:cNvPicPr/></pic:nvPicPr><pic:blipFill><a:blip r:embed="${relation}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill><pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext ${size}/></a:xfrm><a:prstGeom prst="rect"/></pic:spPr></pic:pic></a:graphicData></a:graphic></wp:inline>`;
  const inline = new DOMParser().parseFromString(xml, "text/xml").documentElement as Element;
  descendants(inline, "wp:docPr")[0]?.setAttribute("descr", description.replace(/[\p{Cc}\p{Cn}\p{Cs}]/gu, " "));
  return file.make("w:r", {}, file.make("w:drawing", {}, inline));
}
