// What the stand-in model says. A reply depends on its prompt alone, so any number of runs can share one server.
import { pidSections } from "./document.mjs";

export const ITERATIONS = 5;
/** The analyst and the first panel; then, in each iteration, two sections and the panel. */
export const CALLS = 4 + 5 * ITERATIONS;
/** The analyst and the first panel; then, in each iteration, the writer and the panel. */
export const WAITS = 2 + 2 * ITERATIONS;

const SECTIONS = pidSections(0).map((section) => section.id);
const REVISED = "A named owner looks after";
/** The checklist items that each iteration wins, so that the score rises and only the cap ends the run. */
const WON = [
  ["completeness.problem_cost", "coherence.solves_problem", "clarity.plain_problem"],
  ["completeness.first_users", "feasibility.how_built"],
  ["coherence.serves_users", "clarity.concrete_solution"],
  ["marketValidation.demand", "feasibility.resourced"],
  ["completeness.main_flow", "clarity.testable"],
  ["marketValidation.alternatives", "coherence.tracks_goals"],
];

/** For `playScript`. In each iteration the critic asks for more in the next two sections. */
export const SCRIPT = {
  analyse: {},
  write: ({ current, section }) => ({
    text: `${current}\n\n${ownerLine(section, /[A-Z][a-z]{5}(?=,)/.exec(current)?.[0])}`,
    description: "Named the owner of this part.",
    rationale: "The critic asked who is responsible.",
  }),
  review: ({ agent, document }) => {
    const done = (document.split(REVISED).length - 1) / 2;
    const wanted = agent === "critic" ? SECTIONS.slice(2 * done, 2 * done + 2) : [];
    return {
      yes: WON.slice(0, done + 1).flat(),
      feedback: wanted.map((section) => ({ section, text: `Say who is responsible for ${section}.` })),
      reason: "It is better, but not yet ready.",
    };
  },
};

function ownerLine(section, place) {
  return `${REVISED} the ${section.replaceAll("-", " ")} at ${place}, and reports on them each month.`;
}
