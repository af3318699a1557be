import { posix } from "node:path";
import type { Finding, Measure } from "../../crew/crew.js";

const FLAG = /(?<=[\s[])--[a-z][\w-]{0,60}/gi;
/** A script that hands its arguments on, or builds its flags from names, may take flags that it does not spell out. */
const INDIRECT =
  /\$\{?[@*]|parse_known_args|REMAINDER|(?:\*|\+ )sys\.argv|\.\.\.process\.argv|^\s*(?:import|from) (?:typer|fire|click|\.)|from ["']\.|require\(["']\./m;
/** After one of these, a flag is another program's. */
const COMMAND_END = /[`|;#]|&&| -- |[.,] | (?:and|then|or) /;
export const SCRIPT = /\.(?:py|sh|bash|[cm]?js|ts|rb|pl)$/;
const FAULT_COST = 50;

/** 100, less 50 for each documented flag that the script it is given to never mentions: a `must`. Nothing is run. */
export const skillCommands: Measure = ({ artifact, sections }) => {
  const scripts = Object.entries(artifact.files).filter(([path]) => SCRIPT.test(path));
  let calls = 0;
  const findings = sections
    .filter(({ file }) => /\.md$/i.test(file))
    .flatMap(({ file, lines }) =>
      lines.flatMap((line, at) =>
        scripts.flatMap(([path, code]): Finding[] => {
          if (!line.text.includes(`${path} `) && !line.text.includes(`${path}" `)) return [];
          const last = lines.findIndex(({ text }, index) => index >= at && !text.endsWith("\\"));
          const whole = lines.slice(at, Math.max(last, at) + 1).map(({ text }) => text);
          const [command = ""] = whole
            .join(" ")
            .slice(line.text.indexOf(path))
            .replace(/ "[^"]*"| '[^']*'|[$<]\([^()]*\)/g, "")
            .split(COMMAND_END);
          calls++;
          if (INDIRECT.test(code)) return [];
          const used = [code, ...scripts.flatMap(([other, text]) => (loads(code, other) ? text : []))].join("\n");
          return (command.match(FLAG) ?? [])
            .filter((flag) => flag !== "--help" && !mentions(used, flag))
            .map((flag) => ({
              line: line.number,
              file,
              message: `${path} is called with ${flag}, which it does not take. Make the command and the script agree.`,
              priority: "must",
              remove: [line.text],
            }));
        }),
      ),
    );
  return { value: calls === 0 ? null : Math.max(0, 100 - FAULT_COST * findings.length), findings };
};

/** A script's flags may be declared in another that it imports. */
function loads(code: string, path: string): boolean {
  const { name } = posix.parse(path);
  return (code.match(/^[ \t]*(?:import|from|source|require|\.) .*/gm) ?? []).some((line) => line.includes(name));
}

/** As `--dry-run`, or by its name alone, as option parsers in JavaScript have it: `"dry-run"` or `dryRun:`. */
function mentions(code: string, flag: string): boolean {
  const name = flag.slice(2).replace(/^no-/, "").replaceAll("-", "[-_]?");
  return new RegExp(
    `--(?:no-)?${name}(?![\\w-])|["']${name}=?["']|\\b${name}: *\\{|(?:argv|args|opts|options)\\.${name}\\b`,
    "i",
  ).test(code);
}
