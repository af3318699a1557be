import type { Element } from "@xmldom/xmldom";
import type { WordFile } from "./word-file.js";
import { ancestor, child, children, isOn, valueAt } from "./xml.js";

/** In half points. Less than this only aligns the text. */
const LEAST_RAISE = 4;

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

  isHidden(run: Element): boolean {
    return isOn(this.setting(run, "w:vanish")) ?? false;
  }

  isStruck(run: Element): boolean {
    return ["w:strike", "w:dstrike"].some((name) => isOn(this.setting(run, name)));
  }

  /** Whether a run stands above or below the line, by its alignment or by its position. */
  script(run: Element): "superscript" | "subscript" | undefined {
    const alignment = valueAt(this.setting(run, "w:vertAlign"));
    if (alignment === "superscript" || alignment === "subscript") return alignment;
    const height = (each: Element): number => {
      const position = valueAt(this.setting(each, "w:position")) ?? "";
      return (Number.parseFloat(position) || 0) * (position.endsWith("pt") ? 2 : 1);
    };
    if (Math.abs(height(run)) < LEAST_RAISE) return undefined;
    // A line that is moved as a whole has no raised part.
    const first = children(ancestor(run, "w:p"), "w:r").find((each) => child(each, "w:t"));
    const raise = height(run) - (first && first !== run ? height(first) : height(run));
    return Math.abs(raise) < LEAST_RAISE ? undefined : height(run) > 0 ? "superscript" : "subscript";
  }

  /** The run's font, if that draws other signs for its letters. */
  symbolFont(run: Element): string | undefined {
    const fonts = this.chain(run).map((each) => child(each, "w:rPr", "w:rFonts")?.getAttribute("w:ascii"));
    return /^(Symbol|Webdings|Wingdings( [23])?)$/i.exec(fonts.find(Boolean) ?? "")?.[0];
  }

  /** The property that holds for a run: its own, its style's, or its paragraph's style's. */
  private setting(run: Element, name: string): Element | undefined {
    const paragraph = ancestor(run, "w:p");
    const chain = [...this.chain(run), ...(paragraph ? this.chain(paragraph).slice(1) : [])];
    return chain.map((each) => child(each, "w:rPr", name)).find(Boolean);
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
