const SCRIPTS: Record<string, [plain: string, raised: string, sign: string]> = {
  SUP: ["0123456789+-−=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ", "^"],
  SUB: ["0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", "_"],
};
const LIST_TYPES = new Map(
  Object.entries({
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
  }),
);

/** Raised or lowered text in plain characters, so that 10⁶ never reads as 106. */
export function scripted(text: string, kind: "SUP" | "SUB"): string {
  const [plain = "", raised = "", sign] = SCRIPTS[kind] ?? [];
  const words = text.trim();
  if (/^(st|nd|rd|th|[^\p{L}\p{N}]*|\[.*)$/u.test(words)) return text;
  const fits = [...words].every((char) => plain.includes(char));
  return text.replace(words, () =>
    fits ? [...words].map((char) => raised[plain.indexOf(char)]).join("") : `${sign}(${words})`,
  );
}

/** Turns what only a style says into elements: struck, raised and ticked text, and toggle headings. Counts what is hidden. */
export function showAsStyled(page: Document, styles: ReadonlyMap<Element, string>): { hidden: number } {
  let hidden = 0;
  const wrap = (element: Element, name: string): void => {
    if (/^(TABLE|TBODY|THEAD|TFOOT|TR|UL|OL)$/.test(element.nodeName)) {
      for (const part of Array.from(element.children)) wrap(part, name);
      return;
    }
    if (element.closest(name === "s" ? "s, del, strike" : name)) return;
    const wrapper = page.createElement(name);
    while (element.firstChild) wrapper.appendChild(element.firstChild);
    element.appendChild(wrapper);
  };
  for (const element of Array.from(page.body.querySelectorAll("*"))) {
    if (!styles.has(element) && element.attributes.length === 0 && element.nodeName !== "LI") continue;
    const classes = (element.getAttribute("class") ?? "").split(/\s+/);
    const style = `${styles.get(element) ?? ""};${element.getAttribute("style") ?? ""}`.toLowerCase();
    const declared = (property: string): string => {
      const found = [...style.matchAll(new RegExp(`(?:^|;)\\s{0,40}(?:${property})\\s{0,4}:([^;]*)`, "g"))];
      return (found.findLast(([all]) => all.includes("!important")) ?? found.at(-1))?.[1] ?? "";
    };
    if (element.hasAttribute("hidden") || /none/.test(declared("display")) || /hidden/.test(declared("visibility"))) {
      if (element.textContent?.trim()) hidden++;
      // A cell keeps its column.
      if (/^T[DH]$/.test(element.nodeName)) element.textContent = "";
      else element.remove();
      continue;
    }
    const ticked = element.nodeName === "INPUT" ? null : element.getAttribute("aria-checked");
    const isDone =
      ticked === "true" || classes.some((name) => /^(checked|checkbox-on|to-do-children-checked)$/.test(name));
    const isTask = element.nodeName === "LI" && element.parentElement?.classList.contains("inline-task-list");
    if (isTask || (ticked && !element.querySelector("input"))) {
      const line = element.querySelector("p") ?? element;
      line.insertBefore(page.createTextNode(isDone ? "[x] " : "[ ] "), line.firstChild);
    }
    if (classes.includes("checkbox") && classes.some((name) => /^checkbox-o(n|ff)$/.test(name)))
      element.parentNode?.replaceChild(page.createTextNode(isDone ? "[x]" : "[ ]"), element);
    // A ticked item is often struck as well, which does not withdraw it.
    const isStruck = /line-through/.test(declared("text-decoration(?:-line)?"));
    if (isStruck && !isDone && !element.closest('[aria-checked="true"], li.checked')) wrap(element, "s");
    const script = /super|sub/.exec(declared("vertical-align"))?.[0];
    if (script) wrap(element, script.slice(0, 3));
    const letters = LIST_TYPES.get(/(lower|upper)-\w+/.exec(declared("list-style(?:-type)?"))?.[0] ?? "");
    if (letters && element.nodeName === "OL") element.setAttribute("type", letters);
    const size = element.nodeName === "SUMMARY" ? Number(/([\d.]{1,8})r?em/.exec(declared("font-size"))?.[1]) : 0;
    if (size > 1.1 && !element.querySelector("h1, h2, h3")) wrap(element, size > 1.7 ? "h1" : size > 1.4 ? "h2" : "h3");
  }
  return { hidden };
}

/** Puts in the place of each form control what it shows. A tick box is left for the converter. */
export function showControls(page: Document): void {
  for (const control of Array.from(page.body.querySelectorAll("input, select, button"))) {
    const type = control.getAttribute("type")?.toLowerCase() ?? "";
    if (type === "checkbox" || control.querySelector("h1, h2, h3, h4, p")) continue;
    let text = control.textContent ?? "";
    if (control.nodeName === "SELECT") {
      const options = Array.from(control.querySelectorAll("option"));
      const chosen = options.filter((option) => option.hasAttribute("selected"));
      const shown = chosen.length > 0 || control.hasAttribute("multiple") ? chosen : options.slice(0, 1);
      text = shown.map((option) => option.textContent?.trim()).join(", ");
    } else if (type === "radio") text = control.hasAttribute("checked") ? "[x]" : "[ ]";
    else if (control.nodeName === "INPUT")
      text = /^(hidden|password)$/.test(type) ? "" : (control.getAttribute("value") ?? "");
    // Two figures side by side must not become one.
    const gap = (neighbour: string | undefined): string => (/[\p{L}\p{N}]/u.test(neighbour ?? "") ? " " : "");
    const [before, after] = [control.previousSibling?.textContent?.at(-1), control.nextSibling?.textContent?.[0]];
    control.parentNode?.replaceChild(page.createTextNode(gap(before) + text + gap(after)), control);
  }
}
