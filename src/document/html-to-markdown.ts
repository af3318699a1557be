import { createRequire } from "node:module";
import TurndownService from "turndown";
import { plural } from "../report/plural.js";
import { scripted, showAsStyled, showControls } from "./as-shown.js";
import type { Warn } from "./decode.js";
import { mathText } from "./mathml.js";
import { readStyles } from "./style-sheets.js";
import { tidyPage } from "./tidy-page.js";
import { trimMarkup } from "./trim-markup.js";

// The package's own types describe it under another name.
const domino: { createDocument(html: string, force: true): Document } = createRequire(import.meta.url)(
  "@mixmark-io/domino",
);

/** Signs that Markdown would take for emphasis or an escape. */
const MARKUP = /(?<=\S)\*|\*(?!\s)|~(?=~)|(?<![\p{L}\p{N}_])_{1,3}(?=[\p{L}\p{N}])|\\(?=[!-/:-@[-`{-~])/u;
/** Markdown already: a rule, code, or a marker that came back from Word's comments. */
const AS_TYPED = /^\*{3,}$|`[^`]{1,500}`|\[(?:open question|proposed below): [^[\]]{1,1000}\]/u;
const ESCAPED = new RegExp(`(${AS_TYPED.source})|${MARKUP.source}`, "gu");

/** Converts a page to Markdown, keeping headings, lists, tables, code and links. Pictures keep only their address. */
export function htmlToMarkdown(html: string, name: string, warn?: Warn): string {
  const page = domino.createDocument(trimMarkup(html.replace(/^\ufeff/, ""), name), true);
  if (!page.body) return "";
  const tell = (count: number, noun: string, fate: string): void => {
    if (count > 0) warn?.(`${name} has ${plural(count, noun)}: ${fate}.`);
  };
  const all = (selector: string): Element[] => Array.from(page.body.querySelectorAll(selector));
  const { styles, unread } = readStyles(html, page);
  tell(unread, "style rule", "not applied, so hidden, struck or raised text may be read as plain");
  tell(showAsStyled(page, styles).hidden, "passage", "hidden text, which was not read");
  showControls(page);
  const equations = all("math");
  for (const each of equations) each.parentNode?.replaceChild(page.createTextNode(mathText(each)), each);
  tell(equations.length, "equation", "read as one line of text");
  const linked = all("img").filter((picture) => picture.getAttribute("src")).length;
  tell(linked, "picture", "only the description and address are kept");
  tell(all("img").length - linked, "embedded picture", "left out, but for any description");
  const objects = html.match(/<(svg|iframe|object|embed|video|canvas)\b/gi)?.length ?? 0;
  tell(objects, "object", "drawings, frames and media are not read");
  // Wikis sign their exports here.
  for (const footer of all("div#footer")) {
    const words = footer.textContent?.trim().replace(/\s+/g, " ").slice(0, 60);
    if (words) tell(1, "footer", `not read (“${words}”)`);
    footer.remove();
  }
  tidyPage(page, name);
  const lines = converter().turndown(page.body).split("\n");
  return `${lines.map((line) => (line.trim() === "" ? "" : line)).join("\n")}\n`;
}

function converter(): TurndownService {
  const service = new TurndownService({
    headingStyle: "atx",
    codeBlockStyle: "fenced",
    hr: "---",
    emDelimiter: "*",
    // A blank cell keeps its column.
    blankReplacement: (_, node) =>
      /^T[DH]$/.test(node.nodeName) ? cell("", node) : Reflect.get(node, "isBlock") ? "\n\n" : "",
  });
  // The default escapes every bracket and underscore, which would hide `[TBD]` from measures and clutter the text.
  service.escape = (text) =>
    text
      .replace(ESCAPED, (signs, typed?: string) => typed ?? signs.replace(/./g, "\\$&"))
      .replace(/^(#{1,6} |> |```)/, "\\$1")
      .replace(/<(?=[a-z/!])/gi, "\\<");
  const rules: Record<string, TurndownService.Rule> = {
    group: { filter: (node) => node.hasAttribute("data-group"), replacement: (content) => content },
    heading: {
      filter: ["h1", "h2", "h3", "h4", "h5", "h6"],
      replacement: (content, node) => {
        const title = oneLine(content, " ").replaceAll("**", "");
        return title ? `\n\n${"#".repeat(Number(node.nodeName[1]))} ${title}\n\n` : "";
      },
    },
    item: { filter: "li", replacement: item },
    checkbox: {
      filter: (node) => node.nodeName === "INPUT" && node.getAttribute("type")?.toLowerCase() === "checkbox",
      replacement: (_, node) => (node.hasAttribute("checked") ? "[x]" : "[ ]"),
    },
    struck: { filter: (node) => /^(DEL|S|STRIKE)$/.test(node.nodeName), replacement: (content) => `~~${content}~~` },
    script: {
      filter: ["sup", "sub"],
      replacement: (content, node) => scripted(content, node.nodeName === "SUP" ? "SUP" : "SUB"),
    },
    code: { filter: "pre", replacement: (_, node) => fenced(node) },
    picture: {
      filter: (node) => node.nodeName === "IMG" && !node.getAttribute("src"),
      replacement: (_, node) => described(node),
    },
    cell: { filter: ["td", "th"], replacement: cell },
    row: { filter: "tr", replacement: (content) => `\n|${content}\n` },
    rows: { filter: ["thead", "tbody", "tfoot"], replacement: (content) => content },
    table: { filter: (node) => node.nodeName === "TABLE" && !node.hasAttribute("data-layout"), replacement: table },
  };
  for (const [key, rule] of Object.entries(rules)) service.addRule(key, rule);
  return service;
}

function item(content: string, node: HTMLElement): string {
  const marker = node.getAttribute("data-marker") ?? "- ";
  return `\n${marker}${node.getAttribute("data-label") ?? ""}${content.trim().replaceAll("\n", `\n${" ".repeat(marker.length)}`)}\n`;
}

function fenced(node: HTMLElement): string {
  const code = (node.textContent ?? "").trimEnd();
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const language = /language-([\w+-]{1,30})/.exec(`${node.className} ${node.firstElementChild?.className}`)?.[1] ?? "";
  const fence = "`".repeat(longest + 1);
  return `\n\n${fence}${language}\n${code}\n${fence}\n\n`;
}

function described(picture: HTMLElement): string {
  const alt = oneLine(picture.getAttribute("alt") ?? "", " ");
  return alt ? `(Picture: ${alt})` : "";
}

function cell(content: string, node: HTMLElement): string {
  const blanks = (attribute: string): string => " |".repeat(Number(node.getAttribute(attribute)));
  return `${blanks("data-before")} ${oneLine(content, "<br>").replaceAll("|", "\\|")} |${blanks("data-after")}`;
}

/** Markdown has no table without a header, so the first row serves as one. */
function table(content: string): string {
  const [first = "", ...rows] = content.split("\n").filter((line) => line.startsWith("|"));
  const widthOf = (row: string): number => row.split(" |").length - 1;
  const width = rows.reduce((most, row) => Math.max(most, widthOf(row)), widthOf(first));
  const header = first + " |".repeat(width - widthOf(first));
  return `\n\n${[header, `|${" --- |".repeat(width)}`, ...rows].join("\n")}\n\n`;
}

function oneLine(content: string, separator: string): string {
  return content
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean)
    .join(separator);
}
