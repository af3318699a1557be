import type { RunRecord } from "../store/store.js";

export function addWarning({ warnings }: Pick<RunRecord, "warnings">, message: string): void {
  if (!warnings.includes(message)) warnings.push(message);
}
