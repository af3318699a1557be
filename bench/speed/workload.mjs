// What the stand-in model says. A reply depends on its prompt alone, so any number of runs can share one server.
import { pidSections } from "./document.mjs";

export const ITERATIONS = 5;
/** The analyst and the first panel; then, in each iteration, the writer, the fact check and the panel. */
export const CALLS = 4 + 5 * ITERATIONS;
/** The analyst and the first panel; then, in each iteration, the writer, the fact check and the panel. */
export const WAITS = 2 + 3 * ITERATIONS;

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

/** For `playScript`. In each iteration the critic insists on more in the next two sections. */
export const SCRIPT = {
  analyse: {},
  revise: ({ blocks, document }) => {
    const heads = blocks.flatMap(({ text }, index) => (text.startsWith("#") ? index : []));
    const parts = [];
    let kept = 0;
    for (const section of wantedIn(document)) {
      const end = heads[SECTIONS.indexOf(section) + 1] ?? blocks.length;
      parts.push(
        { keep: `b${kept + 1}-b${end}` },
        {
          text: ownerLine(section, /[A-Z][a-z]{5}(?=,)/.exec(blocks[end - 1].text)?.[0]),
          change: "Named the owner of this part.",
          reason: "The critic asked who is responsible.",
        },
      );
      kept = end;
    }
    return { parts: kept < blocks.length ? [...parts, { keep: `b${kept + 1}-b${blocks.length}` }] : parts };
  },
  verify: {},
  review: ({ agent, document }) => {
    const wanted = agent === "critic" ? wantedIn(document) : [];
    return {
      yes: WON.slice(0, iterationsIn(document) + 1).flat(),
      feedback: wanted.map((section) => ({
        section,
        priority: "must",
        text: `Say who is responsible for ${section}.`,
      })),
      reason: "It is better, but not yet ready.",
    };
  },
};

function iterationsIn(document) {
  return (document.split(REVISED).length - 1) / 2;
}

function wantedIn(document) {
  const done = iterationsIn(document);
  return SECTIONS.slice((2 * done) % SECTIONS.length).slice(0, 2);
}

function ownerLine(section, place) {
  return `${REVISED} the ${section.replaceAll("-", " ")} at ${place}, and reports on them each month.`;
}
