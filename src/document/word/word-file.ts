import { posix } from "node:path";
import { DOMParser, type Document, type Element, type Node, XMLSerializer } from "@xmldom/xmldom";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { LIMITS, tooLarge } from "../limits.js";
import { checkUnpackedSize, isXml } from "../office-archive.js";
import { trimMarkup } from "../trim-markup.js";
import { child, children } from "./xml.js";

type PartName = "styles" | "numbering" | "comments" | "commentsExtended" | "footnotes" | "endnotes" | "settings";
type Attributes = Record<string, string | number | undefined>;

const SCHEMAS = "http://schemas.openxmlformats.org";
const WORD = `${SCHEMAS}/wordprocessingml/2006/main`;
const RELATION = `${SCHEMAS}/officeDocument/2006/relationships`;
const CONTENT = "application/vnd.openxmlformats-officedocument.wordprocessingml";
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>';
const NO_RELATIONS = `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"/>`;
const NOT_IN_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const BLANK = {
  "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/><Override PartName="/word/document.xml" ContentType="${CONTENT}.document.main+xml"/></Types>`,
  "_rels/.rels": `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" Type="${RELATION}/officeDocument" Target="word/document.xml"/></Relationships>`,
  "word/document.xml": `<w:document xmlns:w="${WORD}"><w:body><w:sectPr><w:pgSz w:w="12240" w:h="15840"/><w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="720" w:footer="720" w:gutter="0"/></w:sectPr></w:body></w:document>`,
};

/** A .docx file open for editing. A part that is never asked for is saved byte for byte. */
export class WordFile {
  readonly body: Element;
  private readonly main: string;
  private readonly parsed = new Map<string, Document>();

  private constructor(private readonly files: Record<string, Uint8Array>) {
    this.main = this.targets("_rels/.rels", "officeDocument", "")[0] ?? "word/document.xml";
    const body = child(this.root(this.main), "w:body");
    if (!body) throw new Error("it is an archive of another kind");
    this.body = body;
  }

  static blank(): WordFile {
    return new WordFile(
      Object.fromEntries(Object.entries(BLANK).map(([path, xml]) => [path, strToU8(DECLARATION + xml)])),
    );
  }

  /** Checks the limits first. Pictures are unpacked only for a file that will be saved `whole`. */
  static open(bytes: Uint8Array, name: string, whole = false): WordFile {
    checkUnpackedSize(bytes, name);
    let size = 0;
    const files = unzipSync(bytes, {
      filter: (file) => {
        if (!whole && !isXml(file.name)) return false;
        size += file.originalSize;
        if (size > LIMITS.wordFileBytes) throw tooLarge(`Unpacked, ${name}`, LIMITS.wordFileBytes);
        return true;
      },
    });
    for (const [path, xml] of Object.entries(files)) {
      if (path.startsWith("word/") && isXml(path)) trimMarkup(strFromU8(xml), name, (element) => element === "w:p");
    }
    if (whole && strFromU8(files["[Content_Types].xml"] ?? new Uint8Array()).includes("macroEnabled.main"))
      throw new Error("it is a file for macros, which Word would not open as .docx");
    return new WordFile(files);
  }

  part(name: PartName): Element | undefined {
    return this.parts(name)[0] ?? this.root(posix.join(posix.dirname(this.main), `${name}.xml`));
  }

  parts(name: PartName | "header" | "footer"): Element[] {
    return this.targets(this.relations, name, posix.dirname(this.main)).flatMap((path) => this.root(path) ?? []);
  }

  /** The parts that hold the document's own text. */
  get stories(): Element[] {
    return [this.body, ...this.parts("footnotes"), ...this.parts("endnotes")];
  }

  /** The part, added to the package if it has none. */
  ensurePart(name: PartName): Element {
    const [found] = this.parts(name);
    if (found) return found;
    const path = posix.join(posix.dirname(this.main), `${name}.xml`);
    this.files[path] ??= strToU8(`<w:${name} xmlns:w="${this.body.namespaceURI}"/>`);
    this.files[this.relations] ??= strToU8(NO_RELATIONS);
    this.list(this.relations, "Relationship", {
      Id: `rId-${name}`,
      Type: `${RELATION}/${name}`,
      Target: `${name}.xml`,
    });
    const types = children(this.root("[Content_Types].xml"));
    if (!types.some((type) => type.getAttribute("PartName") === `/${path}`))
      this.list("[Content_Types].xml", "Override", { PartName: `/${path}`, ContentType: `${CONTENT}.${name}+xml` });
    return this.root(path) as Element;
  }

  /** Adds a picture, and returns the id by which the body refers to it. */
  addPng(bytes: Uint8Array): { relation: string; number: number } {
    const number = Object.keys(this.files).length;
    const [relation, target] = [`rId-picture${number}`, `media/picture${number}.png`];
    const path = posix.join(posix.dirname(this.main), target);
    this.files[path] = bytes;
    this.files[this.relations] ??= strToU8(NO_RELATIONS);
    this.list(this.relations, "Relationship", { Id: relation, Type: `${RELATION}/image`, Target: target });
    this.list("[Content_Types].xml", "Override", { PartName: `/${path}`, ContentType: "image/png" });
    return { relation, number };
  }

  /** A new `w:` element. Attributes are named without their prefix, and a string is always text, never markup. */
  make(name: string, attributes: Attributes = {}, ...content: (Node | string | undefined | false)[]): Element {
    const document = this.body.ownerDocument as Document;
    const element = document.createElementNS(this.body.namespaceURI, name);
    for (const [key, value] of Object.entries(attributes)) {
      if (value !== undefined) element.setAttribute(key.includes(":") ? key : `w:${key}`, String(value));
    }
    for (const each of content) {
      if (each)
        element.appendChild(typeof each === "string" ? document.createTextNode(each.replace(NOT_IN_XML, "")) : each);
    }
    return element;
  }

  /** A run of text, with tabs and line breaks. */
  run(text: string, properties?: Element): Element {
    const content = text.split(/([\t\n])/).map((piece) => {
      if (piece === "\t" || piece === "\n") return this.make(piece === "\t" ? "w:tab" : "w:br");
      return piece !== "" && this.make("w:t", { "xml:space": "preserve" }, piece);
    });
    return this.make("w:r", {}, properties, ...content);
  }

  /** The same content always gives the same bytes, by which a run knows its own files. */
  save(level: 0 | 6 = 6): Buffer {
    const files = { ...this.files };
    for (const [path, { documentElement }] of this.parsed)
      files[path] = strToU8(`${DECLARATION}\n${new XMLSerializer().serializeToString(documentElement as Element)}`);
    return Buffer.from(zipSync(files, { level, mtime: new Date(2000, 0, 1) }));
  }

  private get relations(): string {
    return posix.join(posix.dirname(this.main), "_rels", `${posix.basename(this.main)}.rels`);
  }

  private root(path: string): Element | undefined {
    const bytes = this.files[path];
    if (bytes && !this.parsed.has(path)) {
      const parser = new DOMParser({ onError: () => {}, locator: false, normalizeLineEndings: (text) => text });
      this.parsed.set(
        path,
        parser.parseFromString(withUsualPrefix(strFromU8(bytes).replace(/^\ufeff/, "")), "text/xml"),
      );
    }
    return this.parsed.get(path)?.documentElement ?? undefined;
  }

  private targets(relations: string, type: string, folder: string): string[] {
    return children(this.root(relations))
      .filter((each) => each.getAttribute("Type")?.endsWith(`/${type}`))
      .map((each) => posix.resolve("/", folder, each.getAttribute("Target") ?? "").slice(1));
  }

  private list(path: string, name: string, attributes: Record<string, string>): void {
    const root = this.root(path);
    const entry = root?.ownerDocument?.createElementNS(root.namespaceURI, name);
    if (!entry) return;
    for (const [key, value] of Object.entries(attributes)) entry.setAttribute(key, value);
    root?.appendChild(entry);
  }
}

/** Some scripts save Word's elements under a prefix of their own, such as `ns0:`. */
function withUsualPrefix(xml: string): string {
  const prefix = new RegExp(`xmlns:(\\w+)="${WORD}"`).exec(xml)?.[1] ?? "w";
  if (xml.includes("xmlns:w=") || prefix === "w") return xml;
  const names = new RegExp(`(?<=[<\\s/])${prefix}(?=:)|(?<=xmlns:)${prefix}(?==)`, "g");
  return xml.replace(/<[^<>]*>/g, (tag) => tag.replace(names, "w"));
}
