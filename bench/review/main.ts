// npm run bench:review -- [CASE...] [--model NAME]
// Reviews each made-up PID twice: as it is, and with its ten faults planted. The model comes from the environment.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type ReviewResult, reviewDocument } from "../../src/index.js";

interface Planted {
  kind: string;
  find: string;
  replace: string;
}

const { positionals, values } = parseArgs({ allowPositionals: true, options: { model: { type: "string" } } });
const here = import.meta.dirname;
const all = readdirSync(here, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
const crew = join(here, "crew.yaml");

/** A fault is named when the review points at its line, or gives the figure that was planted. */
function isNamed({ find, replace }: Planted, text: string, { faults }: ReviewResult): boolean {
  const line = text.slice(0, text.indexOf(replace)).split("\n").length;
  const figures = (replace.match(/\d[\d,]{4,}\d/g) ?? []).filter((figure) => !find.includes(figure));
  return faults.some(
    ({ line: at, why, against }) =>
      at === line ||
      (against?.source === "the document" && against.place === `line ${line}`) ||
      figures.some((figure) => why.replaceAll(",", "").includes(figure.replaceAll(",", ""))),
  );
}

console.log("| Document | Faults named | False alarms on the clean copy | Calls a review |\n|---|---|---|---|");
for (const name of positionals.length > 0 ? positionals : all) {
  const clean = readFileSync(join(here, name, "pid.md"), "utf8");
  const planted: Planted[] = JSON.parse(readFileSync(join(here, name, "faults.json"), "utf8"));
  const faulty = planted.reduce((text, { find, replace }) => text.replace(find, () => replace), clean);
  const review = (text: string): Promise<ReviewResult> =>
    reviewDocument({ text }, { crew, context: [join(here, name, "sources")], model: values.model });
  // A model that keeps a memory between requests must not see the clean copy first.
  const [found, alarms] = [await review(faulty), await review(clean)];
  const missed = planted.filter((fault) => !isNamed(fault, faulty, found));
  console.log(
    `| ${name} | ${planted.length - missed.length} of ${planted.length} | ${alarms.faults.length} | ${found.usage.calls} |`,
  );
  for (const { kind, replace } of missed) console.error(`${name}: missed (${kind}): ${replace}`);
  for (const { line, why } of alarms.faults) console.error(`${name}: false alarm, line ${line}: ${why}`);
}
