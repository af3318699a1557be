import { createRequire } from "node:module";
import type MiniSearch from "minisearch";
import type { Source } from "../crew/crew.js";
import { wordsOf } from "../document/plain-text.js";
import { labelOf } from "./places.js";

interface Chunk {
  id: number;
  source: Source;
  /** The page or sheet that it is from, with a table's header. */
  lead: string;
  text: string;
}

interface Index {
  count: number;
  chunks: Chunk[];
  search: MiniSearch<Chunk>;
  /** In how many chunks each word stands. */
  spread: Map<string, number>;
}

/** Up to this many characters, the context is sent whole. */
export const WHOLE_CONTEXT = 60_000;
const CHUNK = 1000;
const MOST_QUERIES = 200;
/** A word in more than this share of the chunks tells them apart too little to be worth searching for. */
const COMMON = 0.1;
const indexes = new WeakMap<Source, Index>();

export function isSearched(sources: readonly Source[], whole = WHOLE_CONTEXT): boolean {
  return sources.reduce((size, { kind, text }) => size + (kind === "context" ? text.length : 0), 0) > whole;
}

/**
 * The sources, with a large context cut to the passages that best match `about`, in their own order. The same
 * arguments give the same passages, so that a resumed step finds its reply in the journal.
 */
export function selectPassages(sources: readonly Source[], about: string, whole = WHOLE_CONTEXT): readonly Source[] {
  if (!isSearched(sources, whole)) return sources;
  const index = indexOf(sources.filter(({ kind }) => kind === "context"));
  const chosen = new Map<Source, Chunk[]>();
  let room = (whole * 2) / 3;
  for (const chunk of ranked(index, about)) {
    room -= chunk.lead.length + chunk.text.length + chunk.source.name.length;
    if (room < 0) break;
    chosen.set(chunk.source, [...(chosen.get(chunk.source) ?? []), chunk]);
  }
  return sources.flatMap((source) => {
    if (source.kind !== "context") return source;
    const own = chosen.get(source)?.sort((a, b) => a.id - b.id);
    return own ? { ...source, text: own.map(({ lead, text }) => `@@ excerpt\n${lead}${text}`).join("\n") } : [];
  });
}

/** Each line of `about` is a query, and each query's best match comes before any one's second. */
function ranked({ chunks, search, spread }: Index, about: string): Chunk[] {
  const isRare = (word: string): boolean => (spread.get(word) ?? Infinity) <= Math.max(3, chunks.length * COMMON);
  const lines = about
    .split("\n")
    .map((line) => [...new Set(wordsOf(line))].filter(isRare))
    .filter((words) => words.length > 0);
  const step = Math.ceil(lines.length / MOST_QUERIES);
  const hits = lines
    .filter((_, index) => index % step === 0)
    .flatMap((words) =>
      search
        .search(words.slice(0, 40).join(" "))
        .slice(0, 5)
        .map(({ id, score }, rank) => ({ id: Number(id), score, rank })),
    )
    .sort((a, b) => a.rank - b.rank || b.score - a.score || a.id - b.id);
  // With room to spare, each file's opening says what else there is.
  const openings = chunks.filter(({ id, source }) => chunks[id - 1]?.source !== source);
  return [...new Set([...hits.flatMap(({ id }) => chunks[id] ?? []), ...openings])];
}

function indexOf(context: readonly Source[]): Index {
  const last = context.at(-1) as Source;
  const known = indexes.get(last);
  if (known?.count === context.length) return known;
  const chunks = context.flatMap(chunksOf).map((chunk, id) => ({ ...chunk, id }));
  const spread = new Map<string, number>();
  const Search: typeof MiniSearch = createRequire(import.meta.url)("minisearch");
  const search = new Search<Chunk>({ fields: ["text"], tokenize: wordsOf });
  search.addAll(chunks);
  for (const { text } of chunks)
    for (const word of new Set(wordsOf(text))) spread.set(word, (spread.get(word) ?? 0) + 1);
  const index = { count: context.length, chunks, search, spread };
  indexes.set(last, index);
  return index;
}

function chunksOf(source: Source): Omit<Chunk, "id">[] {
  const chunks: Omit<Chunk, "id">[] = [];
  let [lead, needsHeader] = ["", false];
  let open: Omit<Chunk, "id"> | undefined;
  for (const line of source.text.match(new RegExp(`.{1,${CHUNK}}(?=\\s|$)|.{1,${CHUNK}}`, "gm")) ?? []) {
    if (labelOf(line)) {
      [lead, needsHeader, open] = [`${line}\n`, true, undefined];
      continue;
    }
    if (!open || open.text.length + line.length > CHUNK) {
      open = { source, lead, text: "" };
      chunks.push(open);
    }
    open.text += `${line}\n`;
    if (needsHeader && line.split(" | ").length > 1)
      [lead, needsHeader] = [`${lead}${line.slice(0, CHUNK / 2)}\n`, false];
  }
  return chunks;
}
