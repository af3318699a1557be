import type { Source } from "../crew/crew.js";
import type { CrewDefinition } from "../crew/schema.js";
import { parseDefinition } from "../crew/stored-definition.js";
import type { Artifact } from "../document/artifact.js";
import { QuorateError } from "../errors.js";
import type { Ballot, Ledger, Version } from "../ledger/types.js";
import type { RunRecord, RunStore } from "../store/store.js";

/** A run as it is stored, for reading. */
export interface StoredRun {
  run: RunRecord;
  crew: CrewDefinition;
  ledger: Ledger;
  artifact(version: Version): Promise<Artifact>;
  ballots(version: Version): Promise<Ballot[]>;
  sources(): Promise<Source[]>;
  /** The input, if it was a .docx file. */
  wordFile(): Promise<Buffer | undefined>;
}

/** `ledgerHash` reads the run as it stood at an earlier step. */
export async function readRun(store: RunStore, id: string, ledgerHash?: string): Promise<StoredRun> {
  const run = await store.getRun(id);
  const json = async <T>(hash: string): Promise<T> => JSON.parse(await store.getBlob(run.id, hash));
  return storedRun(
    run,
    parseDefinition(await store.getBlob(run.id, run.definition)),
    await json(ledgerHash ?? run.ledger),
    json,
  );
}

export function storedRun(
  run: RunRecord,
  crew: CrewDefinition,
  ledger: Ledger,
  json: <T>(hash: string) => Promise<T>,
): StoredRun {
  return {
    run,
    crew,
    ledger,
    artifact: (version) => json(version.artifact),
    sources: () => Promise.all(ledger.sources.map(({ hash }) => json<Source>(hash))),
    wordFile: async () => (ledger.wordFile ? Buffer.from(await json<string>(ledger.wordFile), "base64") : undefined),
    ballots: (version) => Promise.all((version.ballots ?? []).map((hash) => json<Ballot>(hash))),
  };
}

export function versionOf(ledger: Ledger, id: string): Version {
  const version = ledger.versions.find((each) => each.id === id);
  if (version) return version;
  const ids = ledger.versions.map((each) => each.id).join(", ") || "none yet";
  throw new QuorateError("invalid_option", `This run has no version ${id}. Its versions: ${ids}.`);
}
