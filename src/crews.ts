// A command that must start fast imports ./load-crew.js itself, which loads no parser or schema for a built-in crew.
export type { CrewInput } from "./crew/crew-input.js";
export { builtInCrews } from "./crew/package-files.js";
export { defineCrew } from "./define-crew.js";
export { loadCrew, restoreCrew } from "./load-crew.js";
