import type { Measure } from "../crew/crew.js";
import type { Fix } from "./fix.js";

/** The built-in measures, one line each. They load on demand, so that a command pays only for its crew's. */
export const MEASURES: Record<string, () => Promise<Measure>> = {
  // Any document

  // Articles and their research

  // Plans

  // Skills
};

/** The fixes that a ladder may name. */
export const FIXES: Record<string, () => Promise<Fix>> = {};
