import { pathToFileURL } from "node:url";
import { stringify } from "yaml";
import { checkShape } from "./check-shape.js";
import { fileLayer } from "./layer.js";
import { chainOf } from "./layer-chain.js";
import { mergeLayers } from "./merge-layers.js";
import { crewError, unknownName } from "./mistake.js";
import { builtInCrews, builtInFile, SCHEMA_FILE } from "./package-files.js";
import type { Stage } from "./schema.js";

/** The file that `quorate init` writes: it runs as it is, and so does each commented example once uncommented. */
export function starterCrew(name = "pid"): string {
  const file = builtInFile(name);
  if (!file) throw crewError([{ message: unknownName("built-in crew", name, builtInCrews()) }]);
  const merged = mergeLayers(chainOf(fileLayer(file)));
  const { definition, mistakes } = checkShape(merged.data);
  const [stageName, stage] = Object.entries(definition?.stages ?? {}).at(-1) ?? [];
  if (!definition || !stage) throw crewError(mistakes.map(merged.locate));
  const reviewers = Object.keys(stage.panel.reviewers).join(", ") || "nobody yet";

  return [
    `# yaml-language-server: $schema=${pathToFileURL(SCHEMA_FILE)}`,
    "#",
    `# This crew is the built-in "${name}" with your changes: maps merge, lists replace, and null removes a key.`,
    "# Use it with: quorate run THIS_FILE DOCUMENT",
    `extends: ${name}`,
    `name: my-${name}`,
    "",
    `# Keys such as metrics, gate and panel apply to the last stage, "${stageName}". The values are the built-in ones.`,
    `maxIterations: ${stage.maxIterations}`,
    ...metrics(stage),
    ...gate(stage),
    "",
    `# To give an agent (${Object.keys(definition.agents).join(", ")}) another model, or to add a reviewer, uncomment:`,
    "# agents:",
    `#   ${stage.agent}:`,
    "#     model: MODEL_NAME",
    "#   legal:",
    "#     prompt: You review for legal and privacy risk. # or a Markdown file beside this one",
    "# panel:",
    `#   reviewers: # joins ${reviewers}`,
    "#     legal: { weight: 1, veto: true }",
    "",
    "# To keep sections from every edit, and to set a budget, uncomment:",
    "# locked: [Pricing]",
    `# limits: { timeout: ${definition.limits.timeout}, maxTokens: 200000 }`,
    "",
  ].join("\n");
}

function metrics(stage: Stage): string[] {
  const lines = Object.entries(stage.metrics).map(
    ([name, { target, weight, max }]) => `  ${name}: ${inline({ target, weight })} # out of ${max}`,
  );
  return lines.length > 0
    ? ["", "# The score that each metric aims at, and its weight in overall.", "metrics:", ...lines]
    : [];
}

function gate({ gate: { thresholds, retries } }: Stage): string[] {
  const lines = Object.entries(thresholds).map(
    ([name, { min, max, advisory }]) => `    ${name}: ${inline({ min, max, advisory: advisory || undefined })}`,
  );
  return [
    "",
    "# What a draft must meet before the panel sees it, and how often the writer may try again.",
    "gate:",
    `  retries: ${retries}`,
    ...(lines.length > 0 ? ["  thresholds:", ...lines] : []),
  ];
}

function inline(value: object): string {
  return stringify(value, { collectionStyle: "flow" }).trim();
}
