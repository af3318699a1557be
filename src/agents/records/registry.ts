import type { RecordKind } from "../record-kind.js";

/** The kinds of record that a stage may make. */
export const RECORDS: Record<string, () => Promise<RecordKind>> = {};
