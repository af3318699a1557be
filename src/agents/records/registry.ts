import type { RecordKind } from "../record-kind.js";

/** The kinds of record that a stage may make. */
export const RECORDS: Record<string, () => Promise<RecordKind>> = {
  serp: async () => (await import("./serp.js")).serp,
  keywords: async () => (await import("./keywords.js")).keywords,
  brief: async () => (await import("./brief.js")).brief,
};
