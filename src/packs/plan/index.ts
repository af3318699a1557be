import type { Pack } from "../../crew/crew.js";

/** Implementation plans. */
export const planPack: Pack = {
  measures: {
    planTasks: async () => (await import("./plan-tasks.js")).planTasks,
    planCycles: async () => (await import("./plan-dependencies.js")).planCycles,
    planMissingDependencies: async () => (await import("./plan-dependencies.js")).planMissingDependencies,
    planOverview: async () => (await import("./plan-overview.js")).planOverview,
    planNumbering: async () => (await import("./plan-numbering.js")).planNumbering,
    planParallelism: async () => (await import("./plan-dependencies.js")).planParallelism,
    planCoverage: async () => (await import("./plan-coverage.js")).planCoverage,
    planCriteria: async () => (await import("./plan-criteria.js")).planCriteria,
    planCheckable: async () => (await import("./plan-criteria.js")).planCheckable,
    planWording: async () => (await import("./plan-wording.js")).planWording,
    planSizes: async () => (await import("./plan-sizes.js")).planSizes,
  },
  fixes: {},
  records: {},
};
