// Groups of flags that commands share. A flag's value lands under the name of the library's option.
import { type Command, InvalidArgumentError, Option } from "commander";
import { QuorateError } from "../errors.js";
import type { DriveOptions, Material } from "../run/options.js";

export interface StoreFlags {
  store?: string;
  json?: boolean;
}

export interface ModelFlags
  extends Pick<DriveOptions, "baseUrl" | "small" | "reasoning" | "maxOutputTokens" | "contextWindow" | "headers"> {
  model?: string;
}

export type LimitFlags = Pick<
  DriveOptions,
  "maxIterations" | "timeout" | "maxTokens" | "maxCost" | "words" | "editing"
>;

export interface MaterialFlags extends Pick<Material, "brief" | "set" | "template"> {
  context?: string[];
}

export interface DriveFlags
  extends StoreFlags,
    ModelFlags,
    LimitFlags,
    Pick<DriveOptions, "pause" | "unattended" | "out" | "install" | "force"> {
  strict?: boolean;
}

/** `withFlags(program.command("x"), modelFlags, storeFlags).action(…)` */
export function withFlags(command: Command, ...groups: ((command: Command) => void)[]): Command {
  for (const add of groups) add(command);
  return command;
}

export function storeFlag(command: Command): void {
  command
    .optionsGroup("Options:")
    .option("--store <location>", "a SQLite file, memory, or a postgres:// URL (default: .quorate/runs.db)");
}

export function jsonFlag(command: Command): void {
  command.optionsGroup("Options:").option("--json", "print JSON");
}

export function storeFlags(command: Command): void {
  withFlags(command, storeFlag, jsonFlag);
}

export function modelFlags(command: Command): void {
  const header = new Option("--header <name:value>", `an HTTP header; \${NAME} reads a variable (repeatable)`);
  header.attributeName = () => "headers";
  const efforts = ["none", "minimal", "low", "medium", "high", "xhigh", "max"];
  command
    .optionsGroup("Model:")
    .option(
      "--model <name>",
      "openai:NAME, anthropic:NAME, google:NAME, azure:DEPLOYMENT, openrouter:NAME, ollama:NAME, a name on the server, local, local:PATH or local:hf:OWNER/REPO/FILE",
    )
    .option("--base-url <url>", "an OpenAI-compatible server; its key is OPENAI_API_KEY")
    .addOption(new Option("--reasoning <effort>", "how hard the model thinks").choices(efforts))
    .option("--max-output-tokens <n>", "tokens at most in one reply, reasoning included", wholeNumber)
    .option("--context-window <n>", "the model's context in tokens (default: what its server says)", wholeNumber)
    .addOption(header.argParser(headerPairs))
    .option("--small", "ask the model one short thing at a time (default: by its size)")
    .option("--no-small", "ask for whole typed replies, whatever its size");
}

export function limitFlags(command: Command): void {
  command
    .optionsGroup("Limits:")
    .option("--max-iterations <n>", "iterations at most", wholeNumber)
    .option("--timeout <duration>", "running time at most, such as 10m")
    .option("--max-tokens <n>", "tokens at most, input and output together", wholeNumber)
    .option("--max-cost <amount>", "cost at most, in dollars or the currency of QUORATE_PRICES", positiveNumber)
    .option("--words <n>", "words at most in the document", wholeNumber)
    .option("--editing <how>", "document, to revise all in one call, or sections (default: the crew's)");
}

export function materialFlags(command: Command): void {
  command
    .optionsGroup("Material:")
    .option("--brief <text>", "what the document is for")
    .option("--context <path>", "a file or folder that counts as a source (repeatable)", repeated)
    .option("--set <name=value>", "one of the crew's inputs (repeatable)", pairs)
    .option("--template <file>", "a document whose headings are the required sections");
}

/** What `run`, `resume` and `fork` all take. */
export function driveFlags(command: Command): void {
  withFlags(command, modelFlags, limitFlags)
    .optionsGroup("Review:")
    .option("--pause", "pause before the writing and after every iteration")
    .option("--no-pause", "turn the crew's pauses off")
    .option("--unattended", "stop where a person would be asked; a required approval still waits")
    .option("--strict", "exit with 1 when the run stops short of the bar")
    .optionsGroup("Output:")
    .option("--out <path>", "where the result goes (default: NAME.refined.md)")
    .option("--install <dir>", "copy an accepted folder there")
    .option("--force", "replace what is installed, or an output that was edited");
  storeFlags(command);
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function pairs(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = value.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("Write it as NAME=VALUE.");
  return { ...earlier, [value.slice(0, at).trim()]: value.slice(at + 1) };
}

function headerPairs(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, text] = /^([^:=]+)[:=](.*)$/s.exec(value) ?? [];
  // Commander's own error would repeat the argument, which may be a key.
  if (!name) throw new QuorateError("invalid_option", 'Write a header as --header "NAME: VALUE".');
  return { ...earlier, [name.trim()]: (text ?? "").trim() };
}

export function wholeNumber(value: string): number {
  if (!/^\d{1,15}$/.test(value) || Number(value) < 1)
    throw new InvalidArgumentError("It must be a whole number from 1.");
  return Number(value);
}

function positiveNumber(value: string): number {
  if (!(Number.isFinite(Number(value)) && Number(value) > 0))
    throw new InvalidArgumentError("It must be a number above 0.");
  return Number(value);
}
