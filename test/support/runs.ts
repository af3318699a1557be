import { onTestFinished } from "vitest";
import { defineCrew, openStore, resumeRun, runCrew } from "../../src/index.js";
import { crewServer } from "./crew-server.js";
import { NOTE } from "./documents.js";

/** A run on a scripted server and a store of its own, with the means to resume it. */
export async function runScripted(script, options) {
  const server = await crewServer(script);
  const store = await openStore("memory");
  onTestFinished(() => store.close());
  const events = [];
  const common = { ...server.options, store, onEvent: (event) => events.push(event) };
  const result = await runCrew({ input: { text: NOTE }, ...common, ...options });
  const crew = typeof options.crew === "string" ? undefined : options.crew;
  return {
    result,
    server,
    store,
    events,
    calls: (task) => server.calls.filter((call) => call.task === task),
    eventsOf: (type) => events.filter((event) => event.type === type),
    resume: (decision?, more?) => resumeRun(result.runId, { ...common, crew, decision, ...more }),
  };
}

/** A writer and three reviewers. The document states its own score: the last `Q70` in it scores 70. */
export function panelCrew(stage = {}, crew = {}) {
  const role = { prompt: "You work on release notes." };
  return defineCrew({
    name: "notes",
    agents: { writer: role, a: role, b: role, c: role },
    measures: { stated: ({ text }) => ({ value: Number([...text.matchAll(/\bQ(\d+)/g)].at(-1)?.[1] ?? 10) }) },
    limits: { retryDelay: "1ms", attempts: 1 },
    stages: {
      edit: {
        agent: "writer",
        metrics: { quality: { target: 95, measures: { stated: 1 } } },
        panel: { reviewers: { a: {}, b: {}, c: {} } },
        exits: { quality_threshold: { action: "accept" }, consensus: { action: "accept" } },
        maxIterations: 3,
        ...stage,
      },
    },
    ...crew,
  });
}

/** A review that always wants more of one section. */
export const wantsMore = (section = "summary") => ({ addressed: "no", feedback: [{ section, text: "Say more." }] });

/** A writer that appends the next of these scores. */
export const scoring =
  (...scores) =>
  ({ current, count }) =>
    `${current} Q${scores[count]}`;
