import type { Inputs, Source } from "../crew/crew.js";
import type { Stage } from "../crew/schema.js";
import type { Warn } from "../document/decode.js";

export interface Gathering {
  inputs: Inputs;
  /** The crew's file inputs. */
  sources: readonly Source[];
  warn: Warn;
  signal?: AbortSignal;
}

type Gatherer = (given: Gathering, stages: readonly Stage[]) => Promise<Source[]>;

const GATHERERS: Record<NonNullable<Stage["gather"]>, () => Promise<Gatherer>> = {
  ranking_pages: async () => (await import("../packs/seo/sources/gather-ranking.js")).gatherRanking,
};

/** The sources that the stages' `gather` keys collect, before any model call. */
export async function gatherSources(stages: readonly Stage[], given: Gathering): Promise<Source[]> {
  const sources: Source[] = [];
  for (const name of new Set(stages.flatMap(({ gather }) => gather ?? []))) {
    const gather = await GATHERERS[name]();
    sources.push(...(await gather(given, stages)));
  }
  return sources;
}
