import { documentOf } from "../../src/document/artifact.js";
import { vouchedBy } from "../../src/editing/facts.js";
import { guardEdits } from "../../src/editing/guards.js";
import { guardRevision } from "../../src/editing/revision/guard-revision.js";

/** What the guards say of an edit: by section, and as a whole revision. */
export function guardBothWays(before, after) {
  const known = vouchedBy(before);
  const rules = { isKnown: (key) => known.has(key), isAuthors: (key) => known.has(key), invented: "refuse" };
  const [{ reasons }] = guardEdits([{ target: { kind: "section", id: "plan" }, mayRemove: [], before, after }], rules);
  const [was, is] = [before, after].map((body) =>
    documentOf(`# Title\n\n## Plan\n\n${body}\n\n## End\n\nThat is all.\n`),
  );
  const none = { locked: new Set(), sums: [], permitted: [], mayShrink: false, authorsMarkers: new Set() };
  const { faults } = guardRevision(was, is, { ...rules, ...none });
  return [reasons.join(" "), faults.map(({ message }) => message).join(" ")];
}
