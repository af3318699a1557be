import type { BaseCheckpointSaver } from "@langchain/langgraph-checkpoint";

/** SQL that both databases accept, with `?` for values and `quorate.` before each table. */
export type Statement = readonly [sql: string, ...values: unknown[]];

/** The condition of a write: `guard` runs first in its transaction, and must give a row. */
export interface Fence {
  guard: Statement;
  refusal(): Error;
}

/** Where the two databases' SQL differs. */
export interface Dialect {
  /** The database's clock, in milliseconds. */
  now: string;
  /** Ends a SELECT whose row must not change before the commit. */
  lock: string;
  /** The column type for bytes. */
  bytes: string;
}

/** What the store needs of a database. Every failure is a `QuorateError`. */
export interface Driver {
  readonly location: string;
  readonly dialect: Dialect;
  /** Runs one statement that gives rows. */
  query<Row>(...statement: Statement): Promise<Row[]>;
  /** One transaction. Throws the fence's refusal, and changes nothing, if its guard gives no row. */
  write(fence: Fence, statements: readonly Statement[]): Promise<void>;
  /** LangGraph's checkpointer, with every write behind the fence. */
  checkpointer(fence: Fence): Promise<BaseCheckpointSaver>;
  /** The checkpointer's tables, each with a `thread_id`. There are none until it is first used. */
  checkpointTables(): Promise<string[]>;
  compact(): Promise<void>;
  close(): Promise<void>;
}
