import { raise } from "../ledger/feedback.js";
import { addSources } from "../ledger/sources.js";
import type { Ledger } from "../ledger/types.js";
import { readSources } from "./material.js";
import type { ResumeOptions } from "./options.js";
import type { RunSession } from "./run-session.js";
import { storeSource } from "./subject.js";

/** Gives a run more sources, and asks the writer to use them, so that the report says what became of that. */
export async function addContext(session: RunSession, ledger: Ledger, { context }: ResumeOptions): Promise<void> {
  const given = await readSources({ context }, (message) => session.warn(message));
  if (given.length === 0) return;
  // Another file may have had the same name.
  const sources = given.map((source) => {
    const isTaken = (name: string): boolean =>
      ledger.sources.some((old) => old.name === name && old.hash !== storeSource(session, { ...source, name }).hash);
    let { name } = source;
    for (let copy = 2; isTaken(name); copy++) name = `${source.name} (${copy})`;
    return { ...source, name };
  });
  addSources(
    ledger,
    sources.map((source) => storeSource(session, source)),
  );
  const names = sources.slice(0, 10).map(({ name }) => name);
  const text = `Use the new sources, and say where they conflict with the document: ${names.join(", ")}.`;
  raise(ledger, { source: "user", from: "user", priority: "should", section: null, text });
  session.stage(ledger);
}
