import { readPrompt, render } from "../crew/template.js";
import { ModelError } from "../models/model-error.js";
import type { CallRequest, ReplyFormat } from "../models/types.js";

/** An agent with its model, ready to be asked. */
export interface Speaker {
  name: string;
  role: string;
  /** Its model needs one short task at a time. */
  small: boolean;
  contextWindow?(): Promise<number | undefined>;
  /** For a scripted model: whether its script has the task. */
  scripted?(task: string): boolean;
  call<T>(request: CallRequest<T>): Promise<T>;
}

export interface Task<T> {
  task: string;
  section?: string;
  /** Quoted material, with what other requests share first. */
  material: readonly string[];
  instruction: string;
  reply: ReplyFormat<T>;
  outputTokens: number;
}

/** The brief and the sources open a request. Of a large source, only the main excerpts stay the same. */
function countStable(material: readonly string[]): number {
  const first = material.findIndex((part) => !/^<(?:brief>|source )/.test(part) || part.includes("\n@@ excerpt\n"));
  return first < 0 ? material.length : first;
}

/** The role comes after the material, so that agents who read the same material share a cached prefix. */
export function speak<T>(speaker: Speaker, { task, section, material, instruction, ...rest }: Task<T>): Promise<T> {
  const header = `Agent: ${speaker.name}\n${speaker.role}\n\nTask: ${task}${section ? `\nSection: ${section}` : ""}`;
  const shown = material.filter(Boolean);
  return speaker.call({
    ...rest,
    agent: speaker.name,
    task,
    section,
    system: readPrompt(speaker.small ? "tasks/system-short" : "tasks/system").trim(),
    parts: [...shown, header, instruction],
    stableParts: countStable(shown),
  });
}

export function taskPrompt(name: string, view: Record<string, unknown> = {}): string {
  return render(readPrompt(`tasks/${name}`), view).trim();
}

/** For a line that the work can do without: one that runs on past its limit, or never starts, counts as none. */
export async function speakLine(speaker: Speaker, task: Task<string>): Promise<string> {
  try {
    return await speak(speaker, task);
  } catch (error) {
    if (error instanceof ModelError && (error.fault === "truncated" || error.fault === "empty")) return "";
    throw error;
  }
}
