// The built-in crews, as langgraph.json serves them. The server brings its own checkpointer.
import { createCrewGraph } from "quorate";

const served = (crew) => createCrewGraph(crew).compile().withConfig({ recursionLimit: 500 });

export const pid = served("pid");
export const doc = served("doc");
export const plan = served("plan");
export const skill = served("skill");
export const seo = served("seo");
export const seoResearch = served("seo-research");
export const seoOptimize = served("seo-optimize");
