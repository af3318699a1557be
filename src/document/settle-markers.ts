import type { Artifact } from "./artifact.js";
import { readLines } from "./lines.js";
import { findMarkers, type Marker, proposedText, replaceMarkers, withoutHoles } from "./markers.js";
import { isCodeFile } from "./target.js";

/** Stands for a bracket that opens no marker. */
const LITERAL = "\u0001";

/** The markers in all of an artifact's files. */
export function markersToSettle(artifact: Artifact): Marker[] {
  return Object.keys(artifact.files)
    .flatMap((path) => findMarkers(withCodeMasked(artifact, path)))
    .map((found) => ({ ...found, text: found.text.replaceAll(LITERAL, "[") }));
}

/** The artifact with its proposals accepted and its open questions taken out. */
export function withMarkersSettled(artifact: Artifact): Artifact {
  const files = Object.entries(artifact.files).map(([path, text]) => {
    const masked = withCodeMasked(artifact, path);
    return [path, findMarkers(masked).length > 0 ? settled(masked).replaceAll(LITERAL, "[") : text];
  });
  return { ...artifact, files: Object.fromEntries(files) };
}

/** A proposal may hold a marker of its own. */
function settled(text: string): string {
  const next = withoutHoles(replaceMarkers(text, (found) => (found.kind === "proposal" ? proposedText(found) : "\0")));
  return next === text ? text : settled(next);
}

/** In code, another tool's label is an example or a subscript, such as `row[question:end]`. The crew's own still count. */
function withCodeMasked({ main, files }: Artifact, path: string): string {
  const mask = (code: string): string => code.replace(/\[(?!proposed:|open question:)/gi, LITERAL);
  const text = files[path] ?? "";
  if (path !== main && isCodeFile({ kind: "file", path })) return mask(text);
  return readLines(text)
    .map(({ kind, raw }) => (kind === "code" ? mask(raw) : raw.replace(/`[^`]{1,500}`/g, mask)))
    .join("");
}
