import type { Pack } from "../crew/crew.js";
import { documentPack } from "./document.js";
import { planPack } from "./plan/index.js";
import { seoPack } from "./seo/index.js";
import { skillPack } from "./skill/index.js";

const PACKS = [documentPack, seoPack, planPack, skillPack];

/** What any crew may name without registering it. Only the loading of a crew reads this. */
export const BUILT_IN: Pack = {
  measures: Object.fromEntries(PACKS.flatMap((pack) => Object.entries(pack.measures))),
  fixes: Object.fromEntries(PACKS.flatMap((pack) => Object.entries(pack.fixes))),
  records: Object.fromEntries(PACKS.flatMap((pack) => Object.entries(pack.records))),
};
