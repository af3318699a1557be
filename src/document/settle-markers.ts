import type { Artifact } from "./artifact.js";
import { findMarkers, type Marker, proposedText, replaceMarkers, withoutHoles } from "./markers.js";

/** The markers in all of an artifact's files. */
export function markersToSettle({ files }: Artifact): Marker[] {
  return Object.values(files).flatMap(findMarkers);
}

/** The artifact with its proposals accepted and its open questions taken out. */
export function withMarkersSettled(artifact: Artifact): Artifact {
  const files = Object.entries(artifact.files).map(([path, text]) => [path, settled(text)]);
  return { ...artifact, files: Object.fromEntries(files) };
}

/** A proposal may hold a marker of its own. */
function settled(text: string): string {
  const next = withoutHoles(replaceMarkers(text, (found) => (found.kind === "proposal" ? proposedText(found) : "\0")));
  return next === text ? text : settled(next);
}
