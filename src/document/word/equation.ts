import type { Element } from "@xmldom/xmldom";
import { child, children } from "./xml.js";

/** An equation on one line, such as `(a+b)/c` or `x^2`. */
export function equationText(element: Element | undefined): string {
  if (!element) return "";
  const part = (name: string): string => {
    const text = equationText(child(element, `m:${name}`));
    return /^([\p{L}\p{N}.]*|\([^()]*\))$/u.test(text) ? text : `(${text})`;
  };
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
      return children(element).map(equationText).join("");
  }
}
