import type { Ledger, SourceRef } from "./types.js";

/** A source replaces an older one of its name and kind. */
export function addSources(ledger: Ledger, refs: readonly SourceRef[]): void {
  const replaced = (old: SourceRef): boolean => refs.some((ref) => ref.name === old.name && ref.kind === old.kind);
  ledger.sources = [...ledger.sources.filter((old) => !replaced(old)), ...refs];
}
