import type { Source } from "../crew/crew.js";
import { findMarkers, withoutMarkers } from "../document/markers.js";
import { type Passage, passagesOf, passagesQuoted } from "../document/passages.js";
import { comparable, plainText, similarity, wordsOf } from "../document/plain-text.js";
import { type Fact, factsOf, vouchedBy } from "../editing/facts.js";
import { carriesMeaning } from "../evaluation/measures/boilerplate.js";
import type { Citation, Conflict, Sum, Support } from "../ledger/types.js";
import { cite } from "../sources/locate.js";
import { COUNTS_LABEL, cellsOf, labelOf } from "../sources/places.js";
import type { Claim } from "./result.js";

type Trace = Pick<Claim, "origin" | "citation" | "formula">;

/** A source's line that holds a figure. */
interface Witness {
  source: Source;
  lines: string[];
  index: number;
  /** In a table long enough to be counted, a row holds many numbers by chance. A claim must name its first cell. */
  row?: string;
}

const ORIGINS: Partial<Record<Source["kind"], Claim["origin"]>> = {
  input: "author",
  brief: "author",
  answer: "answer",
};
/** Past this many lines that hold one figure, as in a long table, more add nothing. */
const MOST_WITNESSES = 50;
const MOST_PASSAGES = 2000;
const witnessed = new WeakMap<Source, Map<string, Witness[]>>();

/** Traces each figure of a text, each statement that the fact check found in a source, and each proposal. */
export function claimsOf(
  text: string,
  sources: readonly Source[],
  sums: readonly Sum[],
  supports: readonly Support[],
): Claim[] {
  if (!/\d|\[proposed/i.test(text) && supports.length === 0) return [];
  const passages = passagesOf(text).filter(({ kind }) => kind !== "code");
  const supported = new Map<Passage, Citation[]>();
  for (const { claim, citation } of supports) {
    for (const passage of passagesQuoted(passages, claim))
      supported.set(passage, [...(supported.get(passage) ?? []), citation]);
  }
  const computed = new Map(
    sums.flatMap((sum) => [...vouchedBy(sum.result)].map((key) => [key, sum.over ?? sum.formula] as const)),
  );
  const originOf = (name: string): Claim["origin"] =>
    ORIGINS[sources.find((each) => each.name === name)?.kind ?? "context"] ?? "source";
  const claims: Claim[] = [];
  let [line, from, examined] = [1, 0, 0];
  for (const passage of passages) {
    line += text.slice(from, passage.start).match(/\r\n?|\n/g)?.length ?? 0;
    from = passage.start;
    const citations = supported.get(passage) ?? [];
    if (citations.length === 0 && !/\d|\[proposed/i.test(passage.text)) continue;
    if (++examined > MOST_PASSAGES) break;
    const add = (figure: string | null, trace: Trace): number =>
      claims.push({ line, text: plainText(passage.text), figure, ...trace });
    const figures = figuresIn(passage.proposed ? "" : passage.text);
    for (const { key, orKey = key, text: figure, value } of figures.values()) {
      const found = bestWitness(sources, [key, orKey], passage.text, citations);
      const formula = computed.get(key) ?? computed.get(`bare:${value}`);
      // A sum's result may equal some other figure by chance, but the author's own sentence is theirs.
      if (found && (!formula || found.likeness > 0.5))
        add(figure, { origin: originOf(found.citation.source), citation: found.citation });
      else add(figure, formula ? { origin: "computed", formula } : { origin: "unsourced" });
    }
    if (figures.size === 0)
      for (const citation of citations) add(null, { origin: originOf(citation.source), citation });
    if (passage.proposed || findMarkers(passage.text).some(({ kind }) => kind === "proposal"))
      add(null, { origin: "proposed" });
  }
  return claims;
}

/** A conflict is settled once a figure that it quotes from the document is no longer there. */
export function standingConflicts(
  conflicts: readonly Conflict[],
  text: string,
  sources: readonly Source[],
): Conflict[] {
  if (conflicts.length === 0) return [];
  const stated = vouchedBy(text);
  const stands = ({ source, passage }: Citation, why: string): boolean => {
    if (!sources.some(({ name, kind }) => name === source && kind === "input")) return true;
    // One sentence may hold the figures of two conflicts.
    const [quoted, named] = [[...figuresIn(passage).keys()], figuresIn(why)];
    const atIssue = quoted.filter((key) => named.has(key));
    return (atIssue.length > 0 ? atIssue : quoted).every((key) => stated.has(key));
  };
  return conflicts.filter(({ first, second, why }) => stands(first, why) && stands(second, why));
}

export function describeOrigin({ origin, citation, formula }: Claim): string {
  if (!citation)
    return { computed: `Computed: ${formula}`, proposed: "Proposed" }[origin as string] ?? "No passage found";
  const { source, place, passage } = citation;
  return `${origin === "author" ? "The author" : source}, ${place}: “${passage}”`;
}

function figuresIn(text: string): Map<string, Fact> {
  const facts = factsOf(withoutMarkers(text)).filter(({ kind }) => kind === "figure");
  return new Map(facts.map((fact) => [fact.key, fact]));
}

/** Of the lines that hold a figure, the one that the fact check named, or else the one most like the claim. */
function bestWitness(
  sources: readonly Source[],
  keys: readonly string[],
  claim: string,
  named: readonly Citation[],
): { citation: Citation; likeness: number } | undefined {
  const holds = (text: string): boolean => {
    // A number alone is a table's cell.
    const held = vouchedBy(/^[\d.,]+$/.test(text) ? `| - | ${text} |` : text);
    return keys.some((key) => held.has(key));
  };
  const given = named.find(({ passage }) => holds(passage));
  if (given) return { citation: given, likeness: 1 };
  // A passage that shares nothing else with the claim holds the figure by chance.
  const subjects = new Set(wordsOf(claim).filter((word) => !/^\d/.test(word) && carriesMeaning(word)));
  const [best] = sources
    .flatMap((source) => [...new Set(keys)].flatMap((key) => witnessesOf(source).get(key) ?? []))
    .filter(({ row }) => row === undefined || ` ${comparable(claim)} `.includes(` ${row} `))
    .flatMap((witness) => {
      const line = witness.lines[witness.index] ?? "";
      const own = line.includes(claim)
        ? [claim]
        : passagesOf(line)
            .map(({ text }) => text)
            .filter(holds);
      return (own.length > 0 ? own : [line]).map((text) => ({ ...witness, text, likeness: similarity(text, claim) }));
    })
    .filter(({ text }) => text === claim || wordsOf(text).some((word) => subjects.has(word)))
    .sort((a, b) => b.likeness - a.likeness);
  return best && { citation: cite(best.source, best.lines, best.index, best.text, holds), likeness: best.likeness };
}

function witnessesOf(source: Source): Map<string, Witness[]> {
  const known = witnessed.get(source);
  if (known) return known;
  const found = new Map<string, Witness[]>();
  const lines = source.kind === "file" ? [] : source.text.split(/\r\n?|\n/);
  let [isCounted, isLong] = [false, false];
  for (const [index, line] of lines.entries()) {
    if (labelOf(line)) [isCounted, isLong] = [line === COUNTS_LABEL, isCounted];
    if (
      line.startsWith("@@ ") ||
      !/\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b/i.test(line)
    )
      continue;
    for (const key of vouchedBy(line)) {
      const others = found.get(key) ?? [];
      if (others.length < MOST_WITNESSES)
        others.push({ source, lines, index, row: isLong ? comparable(cellsOf(line)[0] ?? "") : undefined });
      found.set(key, others);
    }
  }
  witnessed.set(source, found);
  return found;
}
