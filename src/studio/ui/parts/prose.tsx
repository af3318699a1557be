import { Fragment, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { isFileSection } from "../../../document/target.js";
import type { DraftView } from "../../views.js";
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

/** The whole document, without its changes. */
export function CleanText({ draft: { sections, definitions } }: { draft: DraftView }): VNode {
  return (
    <article class="paper clean" aria-label="The document">
      {sections.map(({ id, title, text }) => (
        <Fragment key={id}>
          {text && isFileSection(id) && <p class="eyebrow">{title}</p>}
          {text && <Prose id={id} text={text} definitions={definitions} />}
        </Fragment>
      ))}
    </article>
  );
}
