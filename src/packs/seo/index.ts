import type { Pack } from "../../crew/crew.js";

/** Articles and their research. */
export const seoPack: Pack = {
  measures: {
    wordCount: async () => (await import("./measures/length.js")).wordCount,
    targetLength: async () => (await import("./measures/length.js")).targetLength,
    lengthOffTarget: async () => (await import("./measures/length.js")).lengthOffTarget,
    fleschReadingEase: async () => (await import("./measures/flesch-reading-ease.js")).fleschReadingEase,
    keywordDensity: async () => (await import("./measures/keyword-density.js")).keywordDensity,
    internalLinks: async () => (await import("./measures/links.js")).internalLinks,
    externalLinks: async () => (await import("./measures/links.js")).externalLinks,
    unknownLinks: async () => (await import("./measures/link-faults.js")).unknownLinks,
    barredLinks: async () => (await import("./measures/link-faults.js")).barredLinks,
    titleFaults: async () => (await import("./measures/on-page.js")).titleFaults,
    descriptionFaults: async () => (await import("./measures/on-page.js")).descriptionFaults,
    headingFaults: async () => (await import("./measures/on-page.js")).headingFaults,
    missingAltText: async () => (await import("./measures/on-page.js")).missingAltText,
    keywordPlacement: async () => (await import("./measures/on-page.js")).keywordPlacement,
    copiedPassages: async () => (await import("./measures/copied-passages.js")).copiedPassages,
    topicCoverage: async () => (await import("./measures/topic-coverage.js")).topicCoverage,
    intentConfidence: async () => (await import("./measures/serp.js")).intentConfidence,
    competitors: async () => (await import("./measures/serp.js")).competitors,
    serpFeatures: async () => (await import("./measures/serp.js")).serpFeatures,
    keywordCount: async () => (await import("./measures/keywords.js")).keywordCount,
    clusterCount: async () => (await import("./measures/keywords.js")).clusterCount,
    intentsCovered: async () => (await import("./measures/keywords.js")).intentsCovered,
    intentBalance: async () => (await import("./measures/keywords.js")).intentBalance,
    funnelStages: async () => (await import("./measures/keywords.js")).funnelStages,
    longTailShare: async () => (await import("./measures/keywords.js")).longTailShare,
    briefSections: async () => (await import("./measures/brief.js")).briefSections,
    briefLength: async () => (await import("./measures/brief.js")).briefLength,
    briefKeywords: async () => (await import("./measures/brief.js")).briefKeywords,
    briefLinks: async () => (await import("./measures/brief.js")).briefLinks,
  },
  fixes: {
    add_internal_links: async () => (await import("./add-internal-links.js")).addInternalLinks,
  },
  records: {
    serp: async () => (await import("./records/serp.js")).serp,
    keywords: async () => (await import("./records/keywords.js")).keywords,
    brief: async () => (await import("./records/brief.js")).brief,
  },
};
