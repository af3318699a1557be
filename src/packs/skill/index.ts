import type { Pack } from "../../crew/crew.js";

/** Agent skills. */
export const skillPack: Pack = {
  measures: {
    skillStructure: async () => (await import("./skill-structure.js")).skillStructure,
    skillFrontMatter: async () => (await import("./skill-front-matter.js")).skillFrontMatter,
    skillExtraFields: async () => (await import("./skill-front-matter.js")).skillExtraFields,
    skillBudget: async () => (await import("./skill-budget.js")).skillBudget,
    skillConcision: async () => (await import("./skill-budget.js")).skillConcision,
    skillScripts: async () => (await import("./skill-scripts.js")).skillScripts,
    skillCommands: async () => (await import("./skill-commands.js")).skillCommands,
    skillSecrets: async () => (await import("./skill-safety.js")).skillSecrets,
    skillSafety: async () => (await import("./skill-safety.js")).skillSafety,
    skillSpec: async () => (await import("./skill-quality.js")).skillSpec,
    skillContent: async () => (await import("./skill-quality.js")).skillContent,
    skillUsability: async () => (await import("./skill-quality.js")).skillUsability,
    skillReferences: async () => (await import("./skill-references.js")).skillReferences,
  },
  fixes: {
    add_front_matter: async () => (await import("./add-front-matter.js")).addFrontMatter,
    mend_skill_name: async () => (await import("./fix-skill-name.js")).fixSkillName,
    quote_front_matter: async () => (await import("./quote-front-matter.js")).quoteFrontMatter,
  },
  records: {},
};
