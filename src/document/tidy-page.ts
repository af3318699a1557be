import { LIMITS, tooDeep } from "./limits.js";
import { ordinal } from "./ordinal.js";

const GROUP = 128;
const MAX_SPAN = 20;
const MAX_CODE_GAP = 200;
/** What wikis put around a page's own text. */
const CHROME = /^(breadcrumb-section|breadcrumbs|toc-macro|table_of_contents|mw-editsection|headerlink)$/;
const LIST_FORMATS = new Map(Object.entries({ a: "lowerLetter", A: "upperLetter", i: "lowerRoman", I: "upperRoman" }));
const BLOCK = /^(P|DIV|H[1-6]|UL|OL|LI|TABLE|TR|PRE|BLOCKQUOTE|SECTION|ARTICLE|HR)$/;

/** Reshapes a page in place, so that each element can be turned into Markdown without a look at its neighbours. */
export function tidyPage(page: Document, name: string): void {
  if (page.title && !page.querySelector("h1")) {
    const heading = page.createElement("h1");
    heading.textContent = page.title;
    page.body.insertBefore(heading, page.body.firstChild);
  }
  const visit = (element: Element): void => {
    if (isChrome(element)) {
      element.remove();
      return;
    }
    if (element.nodeName === "TABLE") tidyTable(element);
    if (element.nodeName === "OL") numberItems(element);
    for (const child of childrenOf(element)) visit(child);
    groupChildren(element);
  };
  shortenGaps(page.body, name);
  for (const child of childrenOf(page.body)) visit(child);
  groupChildren(page.body);
}

/** Pages space things out with runs of hard spaces and breaks. They say nothing, and Turndown is very slow on them. */
function shortenGaps(body: Element, name: string): void {
  let breaks = 0;
  const visit = (node: Node, depth: number, inCode: boolean): void => {
    // The parser adds elements of its own, such as a table's body.
    if (depth > LIMITS.nesting * 4) throw tooDeep(name);
    if (node.nodeName === "BR" && ++breaks > 2) node.parentNode?.removeChild(node);
    else if (node.nodeName === "BR" && inCode)
      node.parentNode?.replaceChild(body.ownerDocument.createTextNode("\n"), node);
    if (node.nodeType === node.TEXT_NODE) {
      const text = node.nodeValue ?? "";
      node.nodeValue = text.replace(/\s+/g, (gap) => (inCode ? gap.slice(0, MAX_CODE_GAP) : " "));
      if (text.trim()) breaks = 0;
    }
    for (let child = node.firstChild; child; ) {
      const next = child.nextSibling;
      visit(child, depth + 1, inCode || node.nodeName === "PRE");
      child = next;
    }
  };
  visit(body, 0, false);
}

function isChrome(element: Element): boolean {
  const names = [element.getAttribute("id") ?? "", ...(element.getAttribute("class") ?? "").split(" ")];
  // A section may well be called "Footer" or "Breadcrumbs", and have that as its id.
  if (/^(H[1-6]|SECTION)$/.test(element.nodeName) && element.textContent?.trim()) return false;
  return /^(NAV|IFRAME|TITLE)$/.test(element.nodeName) || names.some((name) => CHROME.test(name));
}

function childrenOf(element: Element): Element[] {
  const children: Element[] = [];
  for (let child = element.firstElementChild; child; child = child.nextElementSibling) children.push(child);
  return children;
}

function numberItems(list: Element): void {
  const start = Number.parseInt(list.getAttribute("start") ?? "", 10) || 1;
  const format = LIST_FORMATS.get(list.getAttribute("type") ?? "");
  let count = start - 1;
  for (const item of childrenOf(list).filter((each) => each.nodeName === "LI" && !each.hasAttribute("data-bullet"))) {
    count = Number.parseInt(item.getAttribute("value") ?? "", 10) || count + 1;
    // Markdown numbers only with digits, so a letter goes into the item's text.
    if (format) item.setAttribute("data-label", `${ordinal(count, format)}. `);
    else item.setAttribute("data-marker", `${count}. `);
  }
}

function tidyTable(table: Element): void {
  const parts = childrenOf(table);
  for (const caption of parts.filter((part) => part.nodeName === "CAPTION")) table.before(asBlock(caption));
  const rows = parts.flatMap(childrenOf).filter((row) => row.nodeName === "TR");
  const cells = rows.map(childrenOf);
  const holdsSections = cells.some((row) => row.length === 1 && row[0]?.querySelector("h1, h2, h3"));
  // A table that lays out the page, and holds no data, gives way to its contents.
  if (holdsSections || cells.flat().length === 1 || table.querySelector("td table")) {
    const contents = cells.flat().map(asBlock);
    for (const part of childrenOf(table)) part.remove();
    for (const block of contents) table.appendChild(block);
    table.setAttribute("data-layout", "");
  } else alignCells(cells);
}

/** Notes on each cell the blank ones that stand for merged cells, which keep the columns in line. */
function alignCells(rows: readonly Element[][]): void {
  const span = (cell: Element, key: string): number =>
    Math.min(
      Math.max(Number.parseInt(cell.getAttribute(key) ?? "", 10) || 1, 1),
      key === "colspan" ? MAX_SPAN : rows.length,
    );
  const takenUntil: number[] = [];
  for (const [row, cells] of rows.entries()) {
    let column = 0;
    for (const cell of cells) {
      const start = column;
      while ((takenUntil[column] ?? 0) > row && column - start < MAX_SPAN) column++;
      const width = span(cell, "colspan");
      if (column > start) cell.setAttribute("data-before", String(column - start));
      if (width > 1) cell.setAttribute("data-after", String(width - 1));
      for (const end = column + width; column < end; column++) takenUntil[column] = row + span(cell, "rowspan");
    }
  }
}

/** Takes an element out of the page, and gives a `div` with its contents. */
function asBlock(element: Element): Element {
  const block = element.ownerDocument.createElement("div");
  while (element.firstChild) block.appendChild(element.firstChild);
  element.remove();
  return block;
}

/** Turndown's time grows with the square of a parent's children, so long runs of them are put in groups. */
function groupChildren(parent: Element): void {
  const runs: Node[][] = [[]];
  for (let node = parent.firstChild; node; node = node.nextSibling) {
    const size = runs.at(-1)?.length ?? 0;
    const breaks = BLOCK.test(node.nodeName) || node.previousSibling?.nodeName === "BR";
    if (size >= (breaks ? GROUP : GROUP * 16)) runs.push([]);
    runs.at(-1)?.push(node);
  }
  if (runs.length === 1 || parent.nodeName === "PRE") return;
  for (const run of runs) {
    const group = parent.ownerDocument.createElement("div");
    group.setAttribute("data-group", "");
    for (const node of run) group.appendChild(node);
    parent.appendChild(group);
  }
}
