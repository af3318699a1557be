import type { Finding, Measure } from "../../crew/crew.js";

const FLAG = /(?<=[\s[])--[a-z][\w-]{0,60}/gi;
/** A script that hands its arguments on, or builds its flags from names, may take flags that it does not spell out. */
const INDIRECT = /"\$@"|\$\*|parse_known_args|^\s*(?:import|from) (?:typer|fire|click|\.)|from ["']\.|require\(["']\./m;
const FAULT_COST = 50;

/** 100, less 50 for each documented flag that the script it is given to never mentions. Nothing is run. */
export const skillCommands: Measure = ({ artifact, sections }) => {
  const scripts = Object.entries(artifact.files).filter(([path]) => /\.(?:py|sh|bash|[cm]?js|ts|rb|pl)$/.test(path));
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
            .split(/[`|;#]|&&/);
          calls++;
          if (INDIRECT.test(code)) return [];
          return (command.replace(/ "[^"]*"| '[^']*'/g, "").match(FLAG) ?? [])
            .filter((flag) => flag !== "--help" && !mentions(code, flag))
            .map((flag) => ({
              line: line.number,
              file,
              message: `${path} is called with ${flag}, which it does not take. Make the command and the script agree.`,
              remove: [line.text],
            }));
        }),
      ),
    );
  return { value: calls === 0 ? null : Math.max(0, 100 - FAULT_COST * findings.length), findings };
};

/** As `--dry-run`, or by its name alone, as option parsers in JavaScript have it: `"dry-run"` or `dryRun:`. */
function mentions(code: string, flag: string): boolean {
  const name = flag.slice(2).replace(/^no-/, "").replaceAll("-", "[-_]?");
  return new RegExp(
    `--(?:no-)?${name}(?![\\w-])|["']${name}=?["']|\\b${name}: *\\{|(?:argv|args|opts|options)\\.${name}\\b`,
    "i",
  ).test(code);
}
