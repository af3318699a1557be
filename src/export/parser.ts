import MarkdownIt from "markdown-it/browser";

/** Markdown as every export reads it. An asterisk between digits multiplies. */
export function createParser(): InstanceType<typeof MarkdownIt> {
  // Indented text is a section's body far more often than it is code.
  const parser = new MarkdownIt({ html: true, maxNesting: 256 }).disable(["code", "html_block"]);
  parser.inline.ruler.before("emphasis", "times", (state, silent) => {
    if (state.pos === 0 || !/^\d\*\d$/.test(state.src.slice(state.pos - 1, state.pos + 2))) return false;
    if (!silent) state.pending += "*";
    state.pos++;
    return true;
  });
  return parser;
}
