import type { Element } from "@xmldom/xmldom";
import { grouped, joinTerms, type Term } from "../formula.js";
import { child, children } from "./xml.js";

const KINDS: Record<string, Term["kind"]> = {
  "m:f": "fraction",
  "m:sSup": "scripted",
  "m:sSub": "scripted",
  "m:sSubSup": "scripted",
  "m:rad": "scripted",
};

/** An equation on one line, such as `(a+b)/c` or `x^2`. */
export function equationText(element: Element | undefined): string {
  if (!element) return "";
  const part = (name: string): string => grouped(equationText(child(element, `m:${name}`)));
  const sign = (name: string, usual: string): string =>
    child(element, `${element.nodeName}Pr`, `m:${name}`)?.getAttribute("m:val") ?? usual;
  const scripts = (): string => (part("sub") && `_${part("sub")}`) + (part("sup") && `^${part("sup")}`);
  switch (element.nodeName) {
    case "m:t":
      return element.textContent ?? "";
    case "m:f":
      return `${part("num")}/${part("den")}`;
    case "m:sSup":
    case "m:sSub":
    case "m:sSubSup":
      return part("e") + scripts();
    case "m:rad":
      return `${part("deg") && `root ${part("deg")} `}√${part("e")}`;
    case "m:nary":
      return `${sign("chr", "∫")}${scripts()} ${part("e")}`;
    case "m:d":
      return (
        sign("begChr", "(") + children(element, "m:e").map(equationText).join(sign("sepChr", "|")) + sign("endChr", ")")
      );
    case "m:m":
    case "m:mr":
    case "m:eqArr":
      return children(element)
        .map(equationText)
        .filter(Boolean)
        .join(element.nodeName === "m:mr" ? ", " : "; ");
    default:
      return joinTerms(children(element).map((each) => ({ text: equationText(each), kind: KINDS[each.nodeName] })));
  }
}
