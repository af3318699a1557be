import type { Element } from "@xmldom/xmldom";
import { ancestor, child, children, descendants, remove, unwrap } from "./xml.js";

const ADDED = ["w:ins", "w:moveTo"];
const REMOVED = ["w:del", "w:moveFrom"];
const TRACES =
  "pPrChange rPrChange tblPrChange trPrChange tcPrChange sectPrChange tblGridChange moveFromRangeStart moveFromRangeEnd moveToRangeStart moveToRangeEnd"
    .split(" ")
    .map((name) => `w:${name}`);

/** Accepts or rejects every tracked change to the text, as Word does, and returns the changes that there were. */
export function resolveChanges(root: Element, verdict: "accept" | "reject"): Element[] {
  const changes = descendants(root, ...ADDED, ...REMOVED);
  const going = verdict === "accept" ? REMOVED : ADDED;
  const joined: Element[] = [];
  for (const change of changes) {
    const goes = going.includes(change.nodeName);
    const holder = change.parentNode?.nodeName;
    const paragraph = ancestor(change, "w:p");
    if (goes && holder === "w:trPr") remove(ancestor(change, "w:tr"));
    if (goes && holder === "w:rPr" && paragraph && child(paragraph, "w:pPr", "w:rPr") === change.parentNode)
      joined.push(paragraph);
    if (goes) remove(change);
    else unwrap(change);
  }
  for (const table of descendants(root, "w:tbl")) if (descendants(table, "w:tr").length === 0) remove(table);
  for (const paragraph of joined) joinToNext(paragraph);
  for (const trace of descendants(root, ...TRACES)) remove(trace);
  for (const text of descendants(root, "w:delText")) {
    const restored = text.ownerDocument?.createElementNS(text.namespaceURI, "w:t");
    if (!restored) continue;
    restored.setAttribute("xml:space", "preserve");
    restored.textContent = text.textContent;
    text.parentNode?.replaceChild(restored, text);
  }
  return changes;
}

/** Without its mark, what is left of a paragraph runs on into the next. */
function joinToNext(paragraph: Element): void {
  let next = paragraph.nextSibling;
  while (next && !/^w:(p|tbl|sdt|sectPr)$/.test(next.nodeName)) next = next.nextSibling;
  const content = children(paragraph).filter((each) => each.nodeName !== "w:pPr");
  if (next?.nodeName === "w:p") {
    const start = children(next).find((each) => each.nodeName !== "w:pPr") ?? null;
    for (const each of content) next.insertBefore(each, start);
    remove(paragraph);
  } else if (next && descendants(paragraph, "w:t", "w:delText", "w:drawing", "w:commentReference").length === 0) {
    remove(paragraph);
  }
}
