import type { Element, Node } from "@xmldom/xmldom";

export function children(parent: Node | undefined, name?: string): Element[] {
  const found: Element[] = [];
  for (let node = parent?.firstChild; node; node = node.nextSibling) {
    if (node.nodeType === node.ELEMENT_NODE && (!name || node.nodeName === name)) found.push(node as Element);
  }
  return found;
}

/** Follows a path of names down from `parent`. */
export function child(parent: Element | undefined, ...path: string[]): Element | undefined {
  return path.reduce((element, name) => {
    let node = element?.firstChild;
    while (node && node.nodeName !== name) node = node.nextSibling;
    return (node ?? undefined) as Element | undefined;
  }, parent);
}

/** The `w:val` at the end of a path. */
export function valueAt(parent: Element | undefined, ...path: string[]): string | undefined {
  return child(parent, ...path)?.getAttribute("w:val") ?? undefined;
}

/** Whether a switch such as `w:vanish` is on; undefined where it is not set. */
export function isOn(parent: Element | undefined, ...path: string[]): boolean | undefined {
  return child(parent, ...path) && !/^(0|false|off)$/.test(valueAt(parent, ...path) ?? "");
}

/** In document order. The list is a copy, so the tree may be changed while it is read. */
export function descendants(root: Node | undefined, ...names: string[]): Element[] {
  const found: Element[] = [];
  const visit = (parent: Node | undefined): void => {
    for (let node = parent?.firstChild; node; node = node.nextSibling) {
      if (names.includes(node.nodeName)) found.push(node as Element);
      visit(node);
    }
  };
  visit(root);
  return found;
}

export function ancestor(node: Node | undefined, ...names: string[]): Element | undefined {
  for (let parent = node?.parentNode; parent; parent = parent.parentNode) {
    if (names.includes(parent.nodeName)) return parent as Element;
  }
  return undefined;
}

export function remove(node: Node | undefined): void {
  node?.parentNode?.removeChild(node);
}

export function insertBefore(next: Node, ...nodes: Node[]): void {
  for (const node of nodes) next.parentNode?.insertBefore(node, next);
}

export function insertAfter(previous: Node, ...nodes: Node[]): void {
  const next = previous.nextSibling;
  for (const node of nodes) previous.parentNode?.insertBefore(node, next);
}

export function unwrap(element: Element): void {
  insertBefore(element, ...children(element));
  remove(element);
}

export function copy(element: Element, deep = true): Element {
  return element.cloneNode(deep) as Element;
}

export function textOf(root: Node | undefined): string {
  return descendants(root, "w:t", "m:t")
    .map((each) => each.textContent)
    .join("");
}
