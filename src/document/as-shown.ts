const SCRIPTS: Record<string, [plain: string, raised: string, sign: string]> = {
  SUP: ["0123456789+-−=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ", "^"],
  SUB: ["0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", "_"],
};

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

/** The declarations of a page's style sheets, by class. Only rules for a bare class, outside any `@media`, count. */
export function classStyles(html: string): Map<string, string> {
  const styles = new Map<string, string>();
  for (const sheet of html.split(/<style\b/i).slice(1)) {
    let depth = 0;
    let selectors = "";
    for (const part of sheet.slice(sheet.indexOf(">") + 1, Math.max(0, sheet.search(/<\/style/i))).split(/(?<=[{}])/)) {
      if (part.endsWith("{") && depth++ === 0)
        selectors =
          part
            .slice(0, -1)
            .split(/;|\*\//)
            .at(-1) ?? "";
      if (!part.endsWith("}") || depth === 0 || --depth > 0) continue;
      for (const selector of selectors.split(",")) {
        const name = /^\.([\w-]+)$/.exec(selector.trim())?.[1];
        if (name) styles.set(name, `${styles.get(name) ?? ""};${part.slice(0, -1)}`.slice(-2000));
      }
    }
  }
  return styles;
}

/** Turns what only a style says into elements: struck, raised and ticked text, and toggle headings. Counts what is hidden. */
export function showAsStyled(page: Document, styles: ReadonlyMap<string, string>): { hidden: number } {
  let hidden = 0;
  const wrap = (element: Element, name: string): void => {
    const wrapper = page.createElement(name);
    while (element.firstChild) wrapper.appendChild(element.firstChild);
    element.appendChild(wrapper);
  };
  for (const element of Array.from(page.body.querySelectorAll("[class], [style], [hidden], .inline-task-list > li"))) {
    const classes = (element.getAttribute("class") ?? "").split(/\s+/);
    const style = [...classes.map((name) => styles.get(name) ?? ""), element.getAttribute("style") ?? ""].join(";");
    const declared = (property: string): string =>
      [...style.matchAll(new RegExp(`(?:^|;)\\s{0,40}(?:${property})\\s{0,4}:([^;]*)`, "gi"))]
        .at(-1)?.[1]
        ?.toLowerCase() ?? "";
    if (element.hasAttribute("hidden") || /none/.test(declared("display")) || /hidden/.test(declared("visibility"))) {
      if (element.textContent?.trim()) hidden++;
      // A cell keeps its column.
      if (/^T[DH]$/.test(element.nodeName)) element.textContent = "";
      else element.remove();
      continue;
    }
    const isDone = classes.some((name) => /^(checked|checkbox-on|to-do-children-checked)$/.test(name));
    const isTask = element.nodeName === "LI" && element.parentElement?.classList.contains("inline-task-list");
    if (isTask) element.insertBefore(page.createTextNode(isDone ? "[x] " : "[ ] "), element.firstChild);
    if (classes.includes("checkbox") && classes.some((name) => /^checkbox-o(n|ff)$/.test(name)))
      element.parentNode?.replaceChild(page.createTextNode(isDone ? "[x]" : "[ ]"), element);
    const holdsText = !/^(TABLE|TBODY|THEAD|TR|UL|OL|S|DEL|STRIKE|SUP|SUB)$/.test(element.nodeName);
    if (holdsText && !isDone && /line-through/.test(declared("text-decoration(?:-line)?"))) wrap(element, "s");
    const script = /super|sub/.exec(declared("vertical-align"))?.[0];
    if (holdsText && script) wrap(element, script.slice(0, 3));
    const size = element.nodeName === "SUMMARY" ? Number(/([\d.]{1,8})r?em/.exec(declared("font-size"))?.[1]) : 0;
    if (size > 1.1 && !element.querySelector("h1, h2, h3")) wrap(element, size > 1.7 ? "h1" : size > 1.4 ? "h2" : "h3");
  }
  return { hidden };
}
