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
  wordCount: async () => (await import("./measures/article/length.js")).wordCount,
  targetLength: async () => (await import("./measures/article/length.js")).targetLength,
  lengthOffTarget: async () => (await import("./measures/article/length.js")).lengthOffTarget,
  fleschReadingEase: async () => (await import("./measures/article/flesch-reading-ease.js")).fleschReadingEase,
  keywordDensity: async () => (await import("./measures/article/keyword-density.js")).keywordDensity,
  internalLinks: async () => (await import("./measures/article/links.js")).internalLinks,
  externalLinks: async () => (await import("./measures/article/links.js")).externalLinks,
  intentConfidence: async () => (await import("./measures/research/serp.js")).intentConfidence,
  competitors: async () => (await import("./measures/research/serp.js")).competitors,
  serpFeatures: async () => (await import("./measures/research/serp.js")).serpFeatures,
  keywordCount: async () => (await import("./measures/research/keywords.js")).keywordCount,
  clusterCount: async () => (await import("./measures/research/keywords.js")).clusterCount,
  intentsCovered: async () => (await import("./measures/research/keywords.js")).intentsCovered,
  intentBalance: async () => (await import("./measures/research/keywords.js")).intentBalance,
  funnelStages: async () => (await import("./measures/research/keywords.js")).funnelStages,
  longTailShare: async () => (await import("./measures/research/keywords.js")).longTailShare,
  briefSections: async () => (await import("./measures/research/brief.js")).briefSections,
  briefLength: async () => (await import("./measures/research/brief.js")).briefLength,
  briefKeywords: async () => (await import("./measures/research/brief.js")).briefKeywords,
  briefLinks: async () => (await import("./measures/research/brief.js")).briefLinks,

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
  add_internal_links: async () => (await import("./fixes/add-internal-links.js")).addInternalLinks,
  add_missing_sections: async () => (await import("./fixes/add-missing-sections.js")).addMissingSections,
  add_front_matter: async () => (await import("./fixes/add-front-matter.js")).addFrontMatter,
  mend_skill_name: async () => (await import("./fixes/mend-skill-name.js")).mendSkillName,
  quote_front_matter: async () => (await import("./fixes/quote-front-matter.js")).quoteFrontMatter,
};
