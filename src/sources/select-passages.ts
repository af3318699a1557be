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
  /** The last run-long query, with its matches. */
  standing?: { about: string; matches: Chunk[] };
}

/** Up to this many characters, the context is sent whole. */
export const WHOLE_CONTEXT = 60_000;
/** The share of the excerpts that may stay the same through a run. */
const FIXED_SHARE = 0.75;
const CHUNK = 1000;
const MOST_QUERIES = 200;
/** A word in more than this share of the chunks tells them apart too little to be worth searching for. */
const COMMON = 0.1;
const indexes = new WeakMap<Source, Index>();

export function isSearched(sources: readonly Source[], whole = WHOLE_CONTEXT): boolean {
  return sources.reduce((size, { kind, text }) => size + (kind === "context" ? text.length : 0), 0) > whole;
}

/**
 * The sources, with a large context cut to passages. Those that best match `standing` keep the context's place, and are
 * the same whatever `about` is, so that a provider can cache them. Those for `about` come after all other sources. The
 * same arguments give the same passages, so that a resumed step finds its reply in the journal.
 */
export function selectPassages(
  sources: readonly Source[],
  { standing, about }: { standing: string; about: string },
  whole = WHOLE_CONTEXT,
): readonly Source[] {
  if (!isSearched(sources, whole)) return sources;
  const index = indexOf(sources.filter(({ kind }) => kind === "context"));
  if (index.standing?.about !== standing) index.standing = { about: standing, matches: ranked(index, standing) };
  const room = (whole * 2) / 3;
  const fixed = fitting(index.standing.matches, room * FIXED_SHARE);
  // With room to spare, each file's opening says what else there is.
  const openings = index.chunks.filter(({ id, source }) => index.chunks[id - 1]?.source !== source);
  const extra = fitting([...fixed, ...ranked(index, about), ...openings], room).slice(fixed.length);
  return [
    ...sources.flatMap((source) => (source.kind === "context" ? excerpted(source, fixed, "main excerpt") : source)),
    ...sources.flatMap((source) => excerpted(source, extra, "excerpt")),
  ];
}

/** The first chunks, each once, that fit in so many characters. */
function fitting(chunks: readonly Chunk[], characters: number): Chunk[] {
  let room = characters;
  return [...new Set(chunks)].filter(({ lead, text, source }) => {
    room -= lead.length + text.length + source.name.length;
    return room >= 0;
  });
}

/** The source cut to its own of these chunks, in their order, or nothing if it has none. */
function excerpted(source: Source, chunks: readonly Chunk[], label: string): Source[] {
  const own = chunks.filter((chunk) => chunk.source === source).sort((a, b) => a.id - b.id);
  const text = own.map(({ lead, text }) => `@@ ${label}\n${lead}${text}`).join("\n");
  return text ? [{ ...source, text }] : [];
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
  return hits.flatMap(({ id }) => chunks[id] ?? []);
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
