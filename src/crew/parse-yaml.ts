import {
  Composer,
  type CST,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  type YAMLMap,
} from "yaml";
import { crewError, type Located, type Path } from "./mistake.js";
import { isTree, type Tree } from "./tree.js";

// The `yaml` package parses. It is fed token by token because its one-call form cannot refuse a file that is nested too
// deeply, or too large once its aliases are written out, within the stated two seconds.
const MAX_DEPTH = 32;
/** Words, marks and gaps: many times those of a large crew. */
const MAX_LEXEMES = 50_000;
/** Counted with every alias written out. */
const MAX_VALUES = 20_000;
const MAX_CHARACTERS = 2_000_000;

export interface ParsedYaml {
  data: unknown;
  lineOf(path: Path): number | undefined;
}

/** Parses a crew file. A key with nothing after it is an empty map, so that only a written `null` removes anything. */
export function parseYaml(text: string, file: string): ParsedYaml {
  const counter = new LineCounter();
  const at = (offset: number, message: string): Located => ({ file, line: counter.linePos(offset).line, message });
  const tooDeep = (offset: number): Error => crewError([at(offset, `nested deeper than the limit of ${MAX_DEPTH}.`)]);

  const parser = new Parser(counter.addNewLine);
  const tokens: CST.Token[] = [];
  let lexemes = 0;
  counter.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > MAX_DEPTH + 2) throw tooDeep(parser.offset);
    if (++lexemes > MAX_LEXEMES)
      throw crewError([at(parser.offset, "it holds far more keys and values than a crew can.")]);
    const last = tokens.at(-1);
    if (last?.type === "error") throw crewError([at(last.offset, `invalid YAML: ${last.message}.`)]);
  }
  tokens.push(...parser.end());
  // The library's check for repeated keys takes quadratic time; `readMap` makes it instead.
  const [document, second] = new Composer({ uniqueKeys: false }).compose(tokens, true, text.length);
  const mistakes = (document?.errors ?? []).map((error) => at(error.pos[0], `invalid YAML: ${error.message}.`));
  if (second) mistakes.push(at(second.range[0], "a second YAML document starts here. A file holds one crew."));
  if (mistakes.length > 0) throw crewError(mistakes);

  const offsets = new Map<string, number>();
  const anchors = new Map<string, unknown>();
  let values = 0;
  let characters = 0;

  function read(node: unknown, path: Path, depth: number): unknown {
    if (!isNode(node)) return {};
    const offset = node.range?.[0] ?? 0;
    if (depth > MAX_DEPTH) throw tooDeep(offset);
    characters += isScalar(node) ? (node.source?.length ?? 0) : 0;
    if (++values > MAX_VALUES || characters > MAX_CHARACTERS) {
      throw crewError([
        at(offset, `with its aliases written out, it is over the limit of ${MAX_VALUES} values or 2 MB.`),
      ]);
    }
    if (!offsets.has(path.join("\n"))) offsets.set(path.join("\n"), offset);
    if (isAlias(node)) {
      if (!anchors.has(node.source)) mistakes.push(at(offset, `the alias *${node.source} has no anchor before it.`));
      return read(anchors.get(node.source), path, depth + 1);
    }
    if (node.anchor) anchors.set(node.anchor, node);
    if (isSeq(node)) return node.items.map((item, index) => read(item, [...path, index], depth + 1));
    if (isMap(node)) return readMap(node, path, depth + 1);
    return node.value === null && node.source === "" ? {} : node.value;
  }

  function readMap(node: YAMLMap, path: Path, depth: number): Tree {
    const entries = new Map<string, unknown>();
    const merged: [string, unknown][] = [];
    for (const { key, value } of node.items) {
      const offset = (isNode(key) ? key : node).range?.[0] ?? 0;
      const name = isScalar(key) ? String(key.value) : "";
      if (name === "<<") {
        merged.push(...[read(value, path, depth)].flat().filter(isTree).reverse().flatMap(Object.entries));
        continue;
      }
      if (name === "" || name.length > 200)
        mistakes.push(at(offset, "a key must be a short name. Quote text that starts with { or [."));
      else if (entries.has(name)) mistakes.push(at(offset, `"${name}" is written twice. Keep one.`));
      else {
        offsets.set([...path, name].join("\n"), offset);
        entries.set(name, read(value, [...path, name], depth));
      }
    }
    return Object.fromEntries([...merged, ...entries]);
  }

  const data = read(document?.contents, [], 0);
  if (mistakes.length > 0) throw crewError(mistakes);
  return {
    data,
    lineOf(path) {
      const offset = offsets.get(path.join("\n"));
      return offset === undefined ? undefined : counter.linePos(offset).line;
    },
  };
}
