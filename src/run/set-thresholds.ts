import { closest } from "fastest-levenshtein";
import type { CrewDefinition, Stage } from "../crew/schema.js";
import { QuorateError } from "../errors.js";

/** A number in a crew that a fork may change, with the values that it can take. */
interface Setting {
  name: string;
  value: number | undefined;
  least: number;
  most: number;
  set(value: number): void;
}

/** By name, the value in force: the given stage's, where several have one. */
export function currentThresholds(crew: CrewDefinition, stage: string): Record<string, number | null> {
  const settings = [...Object.values(crew.stages), crew.stages[stage] ?? []].flat().flatMap(settingsOf);
  const values: Record<string, number | null> = {};
  for (const { name, value } of settings) values[name] = value ?? values[name] ?? null;
  return values;
}

/** Changes the crew in place, or refuses a name or a value that cannot hold. */
export function setThresholds(crew: CrewDefinition, thresholds: Record<string, number>): void {
  const settings = Object.values(crew.stages).flatMap(settingsOf);
  for (const [name, value] of Object.entries(thresholds)) {
    const matching = settings.filter((each) => each.name === name);
    if (matching.length === 0 || !Number.isFinite(value)) {
      const names = [...new Set(settings.map((each) => each.name))];
      const advice = names.length > 0 ? `Did you mean ${closest(name, names)}=NUMBER?` : "This crew has none.";
      refuse(`${name}=${value} sets no threshold or target. ${advice}`);
    }
    for (const { least, most, set } of matching) {
      if (value > most) refuse(`${name} cannot be ${value}: the most that it can be is ${most}.`);
      if (value < least) refuse(`${name} cannot be ${value}: the least that it can be is ${least}.`);
      set(value);
    }
  }
}

function settingsOf({ gate, metrics, exits, scale }: Stage): Setting[] {
  const setting = <Key extends string>(
    name: string,
    holder: { [K in Key]?: number },
    key: Key,
    most: number,
  ): Setting => ({
    name,
    value: holder[key],
    least: 0,
    most,
    set: (value) => Object.assign(holder, { [key]: value }),
  });
  const thresholds = Object.entries(gate.thresholds).map(([name, threshold]) => {
    const { of = name, min, max } = threshold;
    const isShare = Object.values(metrics).some(({ measures }) => of in measures);
    const top = of === "overall" ? scale : (metrics[of]?.max ?? (isShare ? 100 : Number.POSITIVE_INFINITY));
    const own = min === undefined ? setting(name, threshold, "max", top) : setting(name, threshold, "min", max ?? top);
    return { ...own, least: Math.min(0, own.value ?? 0) };
  });
  const targets = Object.entries(metrics).map(([name, metric]) => setting(name, metric, "target", metric.max));
  // A stage without metrics has no score, and could never reach an overall target.
  const exit = targets.length > 0 ? exits.quality_threshold : undefined;
  return [...(exit ? [setting("overall", exit, "overall", scale)] : []), ...thresholds, ...targets];
}

function refuse(message: string): never {
  throw new QuorateError("invalid_option", message);
}
