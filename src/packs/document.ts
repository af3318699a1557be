import type { Pack } from "../crew/crew.js";

/** What serves any document. */
export const documentPack: Pack = {
  measures: {
    filledSections: async () => (await import("../evaluation/measures/filled-sections.js")).filledSections,
    unfilledSections: async () => (await import("../evaluation/measures/filled-sections.js")).unfilledSections,
    placeholders: async () => (await import("../evaluation/measures/placeholders.js")).placeholders,
    resolvedReferences: async () => (await import("../evaluation/measures/resolved-references.js")).resolvedReferences,
    uniquePassages: async () => (await import("../evaluation/measures/unique-passages.js")).uniquePassages,
    consistentFigures: async () => (await import("../evaluation/measures/consistent-figures.js")).consistentFigures,
    measurableGoals: async () => (await import("../evaluation/measures/measurable-goals.js")).measurableGoals,
    statedConstraints: async () => (await import("../evaluation/measures/stated-constraints.js")).statedConstraints,
    mitigatedRisks: async () => (await import("../evaluation/measures/mitigated-risks.js")).mitigatedRisks,
    shortSentences: async () => (await import("../evaluation/measures/short-sentences.js")).shortSentences,
    specificWording: async () => (await import("../evaluation/measures/specific-wording.js")).specificWording,
    checkableRequirements: async () =>
      (await import("../evaluation/measures/checkable-requirements.js")).checkableRequirements,
    sourcedClaims: async () => (await import("../evaluation/measures/sourced-claims.js")).sourcedClaims,
    namedAlternatives: async () => (await import("../evaluation/measures/named-alternatives.js")).namedAlternatives,
    userEvidence: async () => (await import("../evaluation/measures/user-evidence.js")).userEvidence,
  },
  fixes: {
    add_missing_sections: async () => (await import("../editing/add-missing-sections.js")).addMissingSections,
  },
  records: {},
};
