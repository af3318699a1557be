import type { Crew, Inputs } from "../crew/crew.js";
import type { Decision } from "../ledger/types.js";
import type { ModelOptions, Price } from "../models/types.js";
import type { RunResult } from "../report/result.js";
import type { RunEvent } from "./events.js";

/** An open store, from `openStore`. */
export interface Store {
  readonly location: string;
  close(): Promise<void>;
}

export interface StoreOption {
  /** A file, `memory`, a `postgres://` URL or an open store. The default is QUORATE_STORE, or `.quorate/runs.db`. */
  store?: string | Store;
}

/** What may be set when a run starts, and again each time that it resumes. */
export interface DriveOptions extends StoreOption, ModelOptions {
  /** Overrides the crew's `editing`. The default is QUORATE_EDITING. */
  editing?: "document" | "sections";
  /** The most words that the document may have. */
  words?: number;
  maxIterations?: number;
  /** Such as `10m`. */
  timeout?: string;
  maxTokens?: number;
  maxCost?: number;
  /** By model name, on top of the built-in table. The default is the JSON in QUORATE_PRICES. */
  prices?: Record<string, Price>;
  /** Pause for a person before the writing and after every iteration; false turns a crew's pauses off. */
  pause?: boolean;
  /** End as `stopped` where a person would be asked. A required approval still waits. */
  unattended?: boolean;
  /** The output's path. The default is beside an input file; with no input file, nothing is written. */
  out?: string;
  /** A folder into which an accepted folder is copied. */
  install?: string;
  /** Replace what is installed, and go on although the output was edited. */
  force?: boolean;
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
  /** Decides in place. Returning nothing leaves the run waiting. */
  onPause?: (result: RunResult) => Decision | undefined | Promise<Decision | undefined>;
  /** A winston logger. The default writes `quorate.log` beside a SQLite store. */
  logger?: { info(message: string, record: object): unknown };
}

/** What a document is measured with. */
export interface Material {
  /** A file or folder, or the text itself. */
  input?: string | { text: string; name?: string };
  brief?: string;
  /** Files and folders, or texts, that count as sources. */
  context?: (string | { text: string; name: string })[];
  /** The crew's inputs. */
  set?: Inputs;
  /** A document whose headings are the required sections. */
  template?: string;
}

export interface RunOptions<Data = unknown> extends DriveOptions, Material {
  /** A built-in name, a file, or a crew from `defineCrew` or `loadCrew`. */
  crew: string | Crew<Data>;
  inPlace?: boolean;
  /** Sections that no edit may touch, by title or id. */
  lock?: string[];
  /** The first and last stage to run. */
  from?: string;
  until?: string;
}

export interface ResumeOptions<Data = unknown> extends DriveOptions {
  /** More sources, beside those that the run has. */
  context?: Material["context"];
  decision?: Decision;
  /** Supplies again the measures, tools and models that the crew was given as code. */
  crew?: Crew<Data>;
}

export interface ForkOptions<Data = unknown> extends ResumeOptions<Data> {
  /** New minimums or targets, by the name of a threshold or a metric. */
  thresholds?: Record<string, number>;
}

export interface ScoreOptions extends Omit<Material, "input">, ModelOptions, Pick<DriveOptions, "signal"> {
  /** The default is `pid`. */
  crew?: string | Crew;
  /** Ask the panel too. */
  judge?: boolean;
}
