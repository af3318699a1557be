/** The properties that change what a page says. */
const TELLING = /display|visibility|text-decoration|vertical-align|font-size|list-style/i;
/** Of those, the values that would be missed. */
const CHANGES_TEXT =
  /display\s{0,4}:\s{0,4}none|visibility\s{0,4}:\s{0,4}hidden|line-through|vertical-align\s{0,4}:\s{0,4}su/i;
/** What is not on a page at rest, or not in its text. */
const NOT_AT_REST = /::|:(hover|focus|active|visited|target|before|after|first-l(etter|ine)|root|-)/i;
const STEP = /(?:[^\s>+~([]|\([^()]*\)|\[[^\]]*\])+|[>+~]/g;
const LONGEST_SELECTOR = 300;
/** A limit in time would give other results on other machines. */
const MOST_TRIES = 1_000_000;

interface Rule {
  /** The selector's parts and the signs between them. */
  steps: string[];
  specificity: number;
  declarations: string;
}

/**
 * What a page's style sheets declare for each element, weakest first. Rules inside `@media` do not count. `unread`
 * counts the rules that would hide, strike or raise text and could not be applied.
 */
export function readStyles(html: string, page: Document): { styles: Map<Element, string>; unread: number } {
  const styles = new Map<Element, string>();
  const rules = rulesOf(html).sort((a, b) => a.specificity - b.specificity);
  const named = rules.length > 0 ? byName(page) : undefined;
  let [tries, unread] = [0, 0];
  const matches = (element: Element, steps: readonly string[], at: number): boolean => {
    if (++tries > MOST_TRIES) throw new RangeError("too many tries");
    if (!element.matches(steps[at] ?? "")) return false;
    if (at === 0) return true;
    const sign = /^[>+~]$/.exec(steps[at - 1] ?? "")?.[0];
    const next = (from: Element): Element | null =>
      sign === "+" || sign === "~" ? from.previousElementSibling : from.parentElement;
    for (let other = next(element); other; other = sign === ">" || sign === "+" ? null : next(other)) {
      if (matches(other, steps, at - (sign ? 2 : 1))) return true;
    }
    return false;
  };
  for (const { steps, declarations } of rules) {
    const bare = steps.at(-1)?.replace(/[:[].*/, "") ?? "";
    const name = /[.#][^.#\\]+$/.exec(bare)?.[0] ?? (/^[\w-]+$/.test(bare) ? bare.toUpperCase() : "*");
    try {
      for (const element of named?.get(name) ?? []) {
        if (matches(element, steps, steps.length - 1))
          styles.set(element, `${styles.get(element) ?? ""};${declarations}`.slice(-2000));
      }
    } catch {
      if (CHANGES_TEXT.test(declarations)) unread++;
    }
  }
  return { styles, unread };
}

function rulesOf(html: string): Rule[] {
  const rules: Rule[] = [];
  for (const source of html.split(/<style\b/i).slice(1)) {
    if (/^[^>]{0,200}media=["']?print/i.test(source)) continue;
    const sheet = source
      .slice(source.indexOf(">") + 1, Math.max(0, source.search(/<\/style/i)))
      .replace(/\/\*[\s\S]*?(?:\*\/|$)|<!--|-->/g, "");
    let depth = 0;
    let selectors = "";
    for (const part of sheet.split(/(?<=[{}])/)) {
      if (part.endsWith("{") && depth++ === 0) selectors = part.slice(part.lastIndexOf(";") + 1, -1).trim();
      if (!part.endsWith("}") || depth === 0 || --depth > 0 || selectors.startsWith("@")) continue;
      const declarations = part
        .slice(0, -1)
        .split(";")
        .filter((each) => TELLING.test(each))
        .join(";");
      for (const selector of declarations ? selectors.split(/,(?![^()]{0,300}\))/) : []) {
        if (selector.length > LONGEST_SELECTOR || NOT_AT_REST.test(selector)) continue;
        const count = (pattern: RegExp): number => selector.match(pattern)?.length ?? 0;
        const specificity = count(/#/g) * 10_000 + count(/[.[]|:(?!not)/g) * 100 + count(/(^|[\s>+~])[a-z]/gi);
        rules.push({ steps: selector.match(STEP) ?? [], specificity, declarations });
      }
    }
  }
  return rules;
}

/** The page's elements under each `.class`, `#id` and `TAG`, and all of them under `*`. */
function byName(page: Document): Map<string, Element[]> {
  const named = new Map<string, Element[]>();
  for (const element of Array.from(page.body.querySelectorAll("*"))) {
    const classes = (element.getAttribute("class") ?? "").split(/\s+/).map((name) => `.${name}`);
    for (const name of ["*", element.nodeName, `#${element.getAttribute("id") ?? ""}`, ...classes]) {
      if (!named.get(name)?.push(element)) named.set(name, [element]);
    }
  }
  return named;
}
