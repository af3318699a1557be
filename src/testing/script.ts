import { ModelError } from "../models/model-error.js";
import { NO_REVISION } from "../models/types.js";

/** One request, as a script sees it. */
export interface ScriptedCall {
  agent: string;
  /** Such as `analyse`, `revise`, `verify`, `review`, `compare` or `tool`; by section, `write`, `place` or `outline`. */
  task: string;
  /** What a writer is asked for: a section's id, `new:TITLE` or `file:PATH`. */
  section?: string;
  /** That section's text now. */
  current: string;
  /** The document as the agent sees it, without section ids. */
  document: string;
  /** For `revise`: the document's blocks. */
  blocks: { id: string; text: string }[];
  /** The ids of the checklist items that are asked, and of the feedback that is shown. */
  items: string[];
  feedback: string[];
  /** How many calls with this agent, task and section came before. */
  count: number;
  prompt: string;
}

/** A reply is text, or an object that is sent as JSON. For the engine's own tasks, it may give only what matters. */
export type Reply = string | object;
export type Answerer = Reply | ((call: ScriptedCall) => Reply | Promise<Reply>);

/** Answers by `AGENT.TASK` or by `TASK`. A list answers an agent's calls in turn, and then is spent. */
export type Script = Record<string, Answerer | Answerer[]>;

type Fields = Record<string, unknown>;

/** Fills out short replies to the engine's tasks. */
const COMPLETIONS: Record<string, (given: Fields, call: ScriptedCall) => Fields> = {
  analyse: (given) => ({ mapping: [], evidence: [], gaps: [], questions: [], ...given }),
  write: (given, { feedback }) => ({
    description: "Edited.",
    rationale: "As asked.",
    addresses: feedback,
    declined: [],
    ...given,
  }),
  revise: ({ text, parts, ...given }, { blocks, feedback }) => ({
    parts: ((parts ?? [{ text, replaces: blocks.map(({ id }) => id).join(",") }]) as Fields[]).map((part) => ({
      ...("keep" in part || "file" in part ? {} : { change: "Edited.", reason: "As asked.", feedback }),
      ...("text" in part && { replaces: "" }),
      ...part,
    })),
    ...{ sums: [], removals: [], declined: [], questions: [], serves: [] },
    ...given,
  }),
  verify: ({ faults = [], ...given }) => ({
    faults: (faults as Fields[]).map((fault) => ({ was: null, now: null, why: "As scripted.", ...fault })),
    removals: [],
    ...given,
  }),
  audit: (given) => ({ conflicts: [], sums: [], impossible: [], unsupported: [], ...given }),
  compare: (given) => ({ reason: "As scripted.", ...given }),
  place: ({ section, ...given }, { feedback }) => ({
    places: feedback.map((id) => ({
      feedback: id,
      sections: section ? [section] : [],
      newSection: null,
      newFile: null,
      ...given,
    })),
    ...(given.places ? { places: given.places } : {}),
  }),
  tool: ({ tool = "none", arguments: given = {} }) => ({
    tool,
    arguments: typeof given === "string" ? given : JSON.stringify(given),
  }),
  outline: (given) => ({ title: "Draft", frontMatter: {}, files: [], ...given }),
  review: ({ yes = false, quote, addressed = "yes", feedback = [], ...given }, call) => ({
    answers: call.items.map((item) => ({
      item,
      quote: quote ?? firstStatement(call.document),
      answer: (Array.isArray(yes) ? yes.includes(item) : yes) ? "yes" : "no",
    })),
    rulings: call.feedback.map((id) => ({ feedback: id, addressed, section: null })),
    feedback: (feedback as Fields[]).map((item) => ({
      ...{ section: null, newSection: null, quote: null, priority: "should", remove: false, needsAnswer: false },
      ...item,
    })),
    objections: [],
    reason: "As scripted.",
    vote: "continue",
    ...given,
  }),
};

/** Answers prompts by a script, and throws on a call that it does not expect. */
export function playScript(script: Script): { calls: ScriptedCall[]; answer(prompt: string): Promise<Reply> } {
  const calls: ScriptedCall[] = [];
  const answer = async (prompt: string): Promise<Reply> => {
    const call = readCall(prompt, calls);
    const { agent, task } = call;
    const entry = script[`${agent}.${task}`] ?? script[task];
    if (task === "revise" && entry === undefined) return NO_REVISION;
    const turn = calls.filter((each) => each.agent === agent && each.task === task).length;
    calls.push(call);
    const answerer = Array.isArray(entry) ? entry[turn] : entry;
    if (answerer === undefined) {
      const about = call.section ? `, on the section ${call.section}` : "";
      throw new ModelError("script", `The script has no reply for call ${turn + 1} of ${agent}.${task}${about}.`);
    }
    const reply: Reply = typeof answerer === "function" ? await answerer(call) : answerer;
    const given = (task === "write" || task === "revise") && typeof reply === "string" ? { text: reply } : reply;
    const isPlain = typeof given === "object" && Object.getPrototypeOf(given) === Object.prototype;
    return isPlain ? (COMPLETIONS[task]?.(given as Fields, call) ?? given) : given;
  };
  return { calls, answer };
}

function readCall(prompt: string, before: readonly ScriptedCall[]): ScriptedCall {
  const tail = prompt.slice(Math.max(0, prompt.lastIndexOf("\nAgent: ")));
  const [, agent = "", task = "", section] = /Agent: (\S+)\n[\s\S]*?\nTask: (\S+)(?:\nSection: (.+))?/.exec(tail) ?? [];
  const tagged = (text: string, tag: string): string =>
    new RegExp(`^<${tag}>\\n([\\s\\S]*?)\\n</${tag}>`, "m").exec(text)?.[1] ?? "";
  const idsIn = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, id = ""]) => id);
  return {
    agent,
    task,
    section,
    current: tagged(tail, "data"),
    document: tagged(prompt, "document").replace(/^@@ .*\n?/gm, ""),
    blocks: [...tagged(prompt, "document").matchAll(/^@@ (b\d+).*\n([\s\S]*?)(?=\n\n@@ |(?![\s\S]))/gm)].map(
      ([, id = "", text = ""]) => ({ id, text }),
    ),
    items: idsIn(tail, /^- ([\w-]+\.[\w-]+): /gm),
    feedback: idsIn(task === "write" ? tail : tagged(prompt, "feedback"), /^- (f\d+) \(/gm),
    count: before.filter((each) => each.agent === agent && each.task === task && each.section === section).length,
    prompt,
  };
}

function firstStatement(document: string): string {
  return (
    document
      .split("\n")
      .find((line) => /^[^#[\n]{20,}$/.test(line))
      ?.slice(0, 200) ?? ""
  );
}

export function hasTask(script: Script, agent: string, task: string): boolean {
  return (script[`${agent}.${task}`] ?? script[task]) !== undefined;
}
