import { spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import type { Finding, Measure } from "../../crew/crew.js";

/** A fault, null for none, or undefined when the script could not be checked. */
type Verdict = Pick<Finding, "line" | "message"> | null | undefined;

interface Language {
  name: string;
  extension: RegExp;
  shebang?: RegExp;
  check(source: string): Verdict;
}

const PARSE_PYTHON = `import ast, sys
try: ast.parse(sys.stdin.buffer.read())
except (SyntaxError, ValueError) as e: sys.exit("line %d: %s" % (getattr(e, "lineno", 1) or 1, getattr(e, "msg", e)))`;

const LANGUAGES: Language[] = [
  { name: "bash", extension: /\.(ba)?sh$/, shebang: /\b(ba|da)?sh\b/, check: shell },
  { name: "python3", extension: /\.py$/, shebang: /\bpython/, check: python },
  { name: "node", extension: /\.mjs$/, check: (source) => node(source, "module") },
  { name: "node", extension: /\.cjs$/, check: (source) => node(source, "commonjs") },
  { name: "node", extension: /\.js$/, shebang: /\bnode\b/, check: eitherKind },
];

const REMEMBERED = 200;
const verdicts = new Map<string, Verdict>();

/** How many scripts have a syntax error. Each is parsed from standard input and never run. Null if none was checked. */
export const skillScripts: Measure = ({ artifact }) => {
  const findings: Finding[] = [];
  let checked = 0;
  let faults = 0;
  for (const [file, text] of Object.entries(artifact.files)) {
    const source = text.replace(/^\ufeff/, "");
    const language = languageOf(file, source);
    if (!language) continue;
    const verdict = verdictOf(language, source);
    if (verdict !== undefined) checked++;
    if (verdict) {
      faults++;
      findings.push({
        file,
        line: verdict.line,
        message: `Syntax error on line ${verdict.line} of ${file}: ${verdict.message}`,
      });
    } else if (verdict === undefined) {
      findings.push({
        file,
        line: 1,
        message: `${file} was not checked: ${language.name} could not be started.`,
        priority: "could",
      });
    }
  }
  return { value: checked === 0 ? null : faults, findings };
};

function languageOf(file: string, source: string): Language | undefined {
  const shebang = /^#!.{0,200}/.exec(source)?.[0];
  return (
    LANGUAGES.find(
      (language) => language.extension.test(file) && !(shebang && language.shebang?.test(shebang) === false),
    ) ?? LANGUAGES.find((language) => shebang && language.shebang?.test(shebang))
  );
}

function verdictOf(language: Language, source: string): Verdict {
  const key = `${language.extension} ${source}`;
  if (verdicts.has(key)) return verdicts.get(key);
  const verdict = language.check(source);
  if (verdict !== undefined) verdicts.set(key, verdict);
  if (verdicts.size > REMEMBERED) verdicts.delete(verdicts.keys().next().value ?? "");
  return verdict;
}

/** `bash -n` does not act on `shopt -s extglob`, so the option is given here. */
function shell(source: string): Verdict {
  return parse(
    "bash",
    ["--norc", "-O", "extglob", "-n"],
    source.replaceAll("\r\n", "\n"),
    /line (\d+): (?!warning)(.*)/,
  );
}

function python(source: string): Verdict {
  return parse("python3", ["-I", "-S", "-c", PARSE_PYTHON], source, /^line (\d+): (.*)/m);
}

function node(source: string, kind: string): Verdict {
  return parse(
    process.execPath,
    [`--input-type=${kind}`, "--check"],
    source,
    /^\[stdin\]:(\d+)$[\s\S]*?^SyntaxError: (.*)/m,
  );
}

/** A `.js` file may be a module or CommonJS. */
function eitherKind(source: string): Verdict {
  const fault = node(source, "module");
  return fault && node(source, "commonjs") === null ? null : fault;
}

/** The bare environment keeps BASH_ENV and NODE_OPTIONS from running anything. */
function parse(command: string, args: string[], input: string, fault: RegExp): Verdict {
  const { PATH, HOME, SystemRoot } = process.env;
  const { status, stderr } = spawnSync(command, args, {
    input,
    cwd: tmpdir(),
    env: { PATH, HOME, SystemRoot, LC_ALL: "C" },
    encoding: "utf8",
    timeout: 30_000,
    maxBuffer: 16_000_000,
  });
  if (status === 0) return null;
  const [, line, message = ""] = fault.exec(stderr ?? "") ?? [];
  return line ? { line: Number(line), message: message.slice(0, 200) } : undefined;
}
