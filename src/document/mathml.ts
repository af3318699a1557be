import { scripted } from "./as-shown.js";
import { grouped, joinTerms } from "./formula.js";

/** A page's equation on one line, such as `(a+b)/c` or `10⁶`. */
export function mathText(element: Element): string {
  const elements = Array.from(element.children);
  const parts = elements.map(mathText);
  const [first = "", second = "", third = ""] = parts;
  const base = first.length > 1 ? grouped(first) : first;
  switch (element.localName) {
    case "annotation":
    case "annotation-xml":
    case "mphantom":
      return "";
    case "mfrac":
      return `${grouped(first)}/${grouped(second)}`;
    case "msup":
    case "mover":
      return base + scripted(second, "SUP");
    case "msub":
    case "munder":
      return base + scripted(second, "SUB");
    case "msubsup":
    case "munderover":
      return base + scripted(second, "SUB") + scripted(third, "SUP");
    case "mroot":
      return `root ${second} √${grouped(first)}`;
    case "mfenced":
      return `${element.getAttribute("open") ?? "("}${parts.join(", ")}${element.getAttribute("close") ?? ")"}`;
    case "mtable":
      return parts.join("; ");
    case "mtr":
      return parts.join(", ");
  }
  if (elements.length === 0) return element.textContent?.trim() ?? "";
  const row = joinTerms(
    elements.map(({ localName }, at) => ({
      text: parts[at] ?? "",
      kind: localName === "mfrac" ? "fraction" : /^m(sqrt|root)$/.test(localName) ? "scripted" : undefined,
    })),
  );
  return element.localName === "msqrt" ? `√${grouped(row)}` : row;
}
