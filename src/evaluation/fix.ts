import type { Subject } from "../crew/crew.js";
import type { Artifact } from "../document/artifact.js";

/** A ladder step that needs no model. It returns the mended artifact and says why, or null if it has nothing to do. */
export type Fix = (subject: Subject) => { artifact: Artifact; rationale: string } | null;
