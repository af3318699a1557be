import type { Element } from "@xmldom/xmldom";
import type { WordFile } from "./word-file.js";
import { child, children, isOn, valueAt } from "./xml.js";

/** Answers what a paragraph or run inherits from its style, and from the styles on which that is based. */
export class Styles {
  private readonly byId: Map<string | null, Element>;

  constructor(file: WordFile) {
    this.byId = new Map(
      children(file.part("styles"), "w:style").map((style) => [style.getAttribute("w:styleId"), style]),
    );
  }

  /** The paragraph or run itself, then its styles, nearest first. */
  chain(element: Element): Element[] {
    const chain = [element];
    let id = valueAt(element, "w:pPr", "w:pStyle") ?? valueAt(element, "w:rPr", "w:rStyle");
    for (let style = this.byId.get(id ?? ""); style && !chain.includes(style); style = this.byId.get(id ?? "")) {
      chain.push(style);
      id = valueAt(style, "w:basedOn");
    }
    return chain;
  }

  value(element: Element, ...path: string[]): string | undefined {
    return valueAt(
      this.chain(element).find((each) => child(each, ...path)),
      ...path,
    );
  }

  isHidden(run: Element, paragraph: Element): boolean {
    const settings = [...this.chain(run), ...this.chain(paragraph)].map((each) => isOn(each, "w:rPr", "w:vanish"));
    return settings.find((setting) => setting !== undefined) ?? false;
  }

  /** From 1, for a heading style, a style based on one, or an outline level. */
  headingLevel(paragraph: Element): number | undefined {
    for (const each of this.chain(paragraph)) {
      const named = /^heading ?([1-9])$/i.exec(valueAt(each, "w:name") ?? "")?.[1];
      const outline = valueAt(each, "w:pPr", "w:outlineLvl");
      if (named) return Math.min(Number(named), 6);
      if (outline) return Number(outline) < 9 ? Math.min(Number(outline) + 1, 6) : undefined;
    }
    return undefined;
  }
}
