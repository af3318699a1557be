import type { RecordContext } from "../../../agents/record-kind.js";
import { readPrompt, render } from "../../../crew/template.js";
import type { ReplyFormat } from "../../../models/types.js";

export interface ResearchTask {
  /** Also the name of its instruction, under `prompts/seo/tasks/`. */
  task: string;
  data: string;
  view?: object;
  outputTokens: number;
}

/** The instruction ends with what the ladder and the person have asked for. */
export function askResearch<T>(context: RecordContext, request: ResearchTask, reply: ReplyFormat<T>): Promise<T> {
  const { task, data, view, outputTokens } = request;
  const instruction = [
    render(readPrompt(`seo/tasks/${task}`), { keyword: keywordOf(context), ...view }).trim(),
    ...context.strategies.flatMap((strategy) => strategy.instruction ?? []),
    ...context.feedback.map((text) => `The person who reviews your work asks: ${text}`),
  ].join("\n");
  return context.ask({ task, data, instruction, reply, outputTokens });
}

/** At most `count` short lines, without the numbers, quotes and introductions that models add. */
export async function askLines(
  context: RecordContext,
  request: Omit<ResearchTask, "outputTokens">,
  count: number,
): Promise<string[]> {
  const task = { ...request, view: { count, ...request.view }, outputTokens: (context.small ? 40 : 200) + count * 20 };
  const reply = await askResearch<string>(context, task, { kind: "text", lines: context.small ? count : undefined });
  return reply
    .split("\n")
    .map((line) => line.slice(0, 400).trim())
    .filter((line) => !/:\**$|^(```|here (is|are)\b|sure\b)/i.test(line))
    .map((line) => line.replace(/^(?:[-*•#]+ |\d{1,3}[.)] ?)+|\*\*|["“”`]/g, "").trim())
    .filter(Boolean)
    .slice(0, count);
}

export function keywordOf({ inputs }: Pick<RecordContext, "inputs">): string {
  return String(inputs.keyword ?? "")
    .replace(/\s+/g, " ")
    .trim();
}

/** The names of the searches that the ladder asks for. */
export function searchesAsked({ strategies }: RecordContext): string[] {
  return strategies.flatMap(({ search }) => search ?? []);
}
