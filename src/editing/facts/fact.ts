/** What an edit may not drop. A figure or link may not be made up either. */
export interface Fact {
  /** A date or a time is a figure. A name is an id, a version, a month or a piece of inline code. */
  kind: "figure" | "link" | "name" | "row" | "code" | "tick";
  /** Equal for two spellings of one fact, such as "$1,200" and "1200 USD". */
  key: string;
  text: string;
  /** Keys of the lesser facts that it holds: a date holds its year, and "$40" the number 40. */
  holds?: string[];
  /** Another key that a source may hold it under: a bare 620000 in a table supports "$620,000". */
  orKey?: string;
  /** An amount as it is written, before its unit is converted. */
  value?: number;
  /** 1e6 for "$5M", with which a sum may be done in millions. */
  scale?: number;
  /** `<` or `>` as a symbol must stay; in words (`under`, `over`), it must not be turned round. */
  bound?: "<" | ">" | "under" | "over";
  /** The period of a rate, such as `month`. It must not become another. */
  per?: string;
}

/** Finds facts in a line, and returns the line without them. */
export type Reader = (line: string, add: (fact: Fact) => void) => string;
