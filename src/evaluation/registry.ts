import type { Measure } from "../crew/crew.js";
import type { Fix } from "./fix.js";

/** The built-in measures, one line each. They load on demand, so that a command pays only for its crew's. */
export const MEASURES: Record<string, () => Promise<Measure>> = {
  // Any document
  filledSections: async () => (await import("./measures/document/filled-sections.js")).filledSections,
  unfilledSections: async () => (await import("./measures/document/filled-sections.js")).unfilledSections,
  placeholders: async () => (await import("./measures/document/placeholders.js")).placeholders,
  resolvedReferences: async () => (await import("./measures/document/resolved-references.js")).resolvedReferences,
  uniquePassages: async () => (await import("./measures/document/unique-passages.js")).uniquePassages,
  consistentFigures: async () => (await import("./measures/document/consistent-figures.js")).consistentFigures,
  measurableGoals: async () => (await import("./measures/document/measurable-goals.js")).measurableGoals,
  statedConstraints: async () => (await import("./measures/document/stated-constraints.js")).statedConstraints,
  mitigatedRisks: async () => (await import("./measures/document/mitigated-risks.js")).mitigatedRisks,
  shortSentences: async () => (await import("./measures/document/short-sentences.js")).shortSentences,
  specificWording: async () => (await import("./measures/document/specific-wording.js")).specificWording,
  checkableRequirements: async () =>
    (await import("./measures/document/checkable-requirements.js")).checkableRequirements,
  sourcedClaims: async () => (await import("./measures/document/sourced-claims.js")).sourcedClaims,
  namedAlternatives: async () => (await import("./measures/document/named-alternatives.js")).namedAlternatives,
  userEvidence: async () => (await import("./measures/document/user-evidence.js")).userEvidence,

  // Articles and their research

  // Plans
  planTasks: async () => (await import("./measures/plan/plan-tasks.js")).planTasks,
  planCycles: async () => (await import("./measures/plan/plan-dependencies.js")).planCycles,
  planMissingDependencies: async () => (await import("./measures/plan/plan-dependencies.js")).planMissingDependencies,
  planParallelism: async () => (await import("./measures/plan/plan-dependencies.js")).planParallelism,
  planCoverage: async () => (await import("./measures/plan/plan-coverage.js")).planCoverage,
  planCriteria: async () => (await import("./measures/plan/plan-criteria.js")).planCriteria,
  planCheckable: async () => (await import("./measures/plan/plan-criteria.js")).planCheckable,
  planWording: async () => (await import("./measures/plan/plan-wording.js")).planWording,
  planSizes: async () => (await import("./measures/plan/plan-sizes.js")).planSizes,

  // Skills
  skillStructure: async () => (await import("./measures/skill/skill-structure.js")).skillStructure,
  skillFrontMatter: async () => (await import("./measures/skill/skill-front-matter.js")).skillFrontMatter,
  skillExtraFields: async () => (await import("./measures/skill/skill-front-matter.js")).skillExtraFields,
  skillBudget: async () => (await import("./measures/skill/skill-budget.js")).skillBudget,
  skillConcision: async () => (await import("./measures/skill/skill-budget.js")).skillConcision,
  skillScripts: async () => (await import("./measures/skill/skill-scripts.js")).skillScripts,
  skillSecrets: async () => (await import("./measures/skill/skill-safety.js")).skillSecrets,
  skillSafety: async () => (await import("./measures/skill/skill-safety.js")).skillSafety,
  skillSpec: async () => (await import("./measures/skill/skill-quality.js")).skillSpec,
  skillContent: async () => (await import("./measures/skill/skill-quality.js")).skillContent,
  skillUsability: async () => (await import("./measures/skill/skill-quality.js")).skillUsability,
  skillReferences: async () => (await import("./measures/skill/skill-references.js")).skillReferences,
};

/** The fixes that a ladder may name. */
export const FIXES: Record<string, () => Promise<Fix>> = {
  add_missing_sections: async () => (await import("./fixes/add-missing-sections.js")).addMissingSections,
  mend_skill_name: async () => (await import("./fixes/mend-skill-name.js")).mendSkillName,
  quote_front_matter: async () => (await import("./fixes/quote-front-matter.js")).quoteFrontMatter,
};
