import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { isSource, markdownHtml, sourceHtml } from "../markdown.js";

/** Only for HTML from markdown.ts, in which all of a document's own markup is escaped. */
export function Rendered({ html }: { html: string }): VNode {
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}

export function Prose({ id, text, definitions }: { id: string; text: string; definitions: string }): VNode {
  const html = useMemo(
    () => (isSource(id) ? sourceHtml(text) : markdownHtml(text, definitions)),
    [id, text, definitions],
  );
  return <Rendered html={html} />;
}
