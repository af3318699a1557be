import { z } from "zod";

const name = z.string().regex(/^[a-zA-Z][\w-]*$/, "a name is letters, digits, - and _, and starts with a letter");
const named = <T extends z.ZodType>(value: T): z.ZodDefault<z.ZodRecord<typeof name, T>> =>
  z.record(name, value).default({});
const names = z.array(z.string()).default([]);
const count = z.number().int().nonnegative();
const weight = z.number().nonnegative().default(1);
const duration = z.string().regex(/^\d+(\.\d+)? ?(ms|s|m|h|d)$/, "a duration is a number and a unit, such as 10m");
/** Text, or the path of a Markdown file beside the crew or under Quorate's `prompts/`. Loaded crews hold the text. */
const prompt = z.string().min(1);
/** HTTP headers. `${NAME}` in a value stands for that environment variable, so that no key is stored. */
const headers = z.record(z.string(), z.string()).optional();
const action = z.enum(["accept", "stop", "ask", "reject"]);

const input = z.strictObject({
  type: z.enum(["text", "number", "url", "file", "folder"]).default("text"),
  description: z.string().default(""),
  /** True, or the stages that cannot run without it. */
  required: z.union([z.boolean(), z.array(z.string())]).default(false),
  default: z.union([z.string(), z.number()]).optional(),
});

const agent = z.strictObject({
  prompt,
  /** One sentence that stands in for the prompt on a small model. The default is the prompt's first paragraph. */
  shortPrompt: z.string().optional(),
  model: z.string().optional(),
  baseUrl: z.string().optional(),
  apiKeyEnv: z.string().optional(),
  temperature: z.number().min(0).max(2).optional(),
  maxOutputTokens: count.optional(),
  reasoning: z.enum(["none", "minimal", "low", "medium", "high", "xhigh", "max"]).optional(),
  headers,
  small: z.boolean().optional(),
  contextWindow: z.number().int().positive().optional(),
  /** Names from the crew's `tools` and `mcp`, `SERVER.TOOL` for one tool of a server, or `search`. */
  tools: names,
  maxToolCalls: count.default(4),
});

const mcpServer = z.strictObject({
  command: z.string().optional(),
  args: names,
  /** Variables handed on from the environment, by name, so that no key is stored. */
  env: names,
  url: z.string().optional(),
  headers,
});

const requiredSection = z.strictObject({
  title: z.string(),
  /** Other headings that serve it. */
  headings: names,
  /** What it should answer. */
  questions: names,
  /** Only facts fill it; proposals do not. */
  evidence: z.boolean().default(false),
});

const checklistItem = z.strictObject({
  question: z.string(),
  /** Who answers; the default is the metric's reviewers. */
  reviewers: z.array(z.string()).optional(),
  weight,
  /** The question is about an absence, so "no" needs the quote. */
  absence: z.boolean().default(false),
  /** The quote must come from a source. */
  evidence: z.boolean().default(false),
  /** The required section that it concerns. */
  section: z.string().optional(),
  /** What the writer should do on a "no". */
  fix: z.string().optional(),
});

const metric = z.strictObject({
  target: z.number().optional(),
  max: z.number().positive().default(100),
  weight,
  /** Measures that give 0-100, with their weights. */
  measures: named(z.number().nonnegative()),
  /** The share of the score that the measures give when there is a checklist too. */
  measuredShare: z.number().min(0).max(1).default(0.5),
  /** Who answers its checklist; the default is the whole panel. */
  reviewers: z.array(z.string()).optional(),
  checklist: named(checklistItem),
  /** Told to the writer while the metric is below its target. */
  strategy: z.string().optional(),
});

const threshold = z.strictObject({
  min: z.number().optional(),
  max: z.number().optional(),
  advisory: z.boolean().default(false),
  /** The measure or metric; the default is the threshold's own name. */
  of: z.string().optional(),
  /** Inputs, or `context`. Until the user supplies them all, it is not checked. */
  needs: z.array(z.string()).optional(),
});

const strategy = z.strictObject({
  name: z.string(),
  /** The retry, from 1, on which it applies; the default is any. */
  attempt: z.number().int().positive().optional(),
  /** It applies when one of these thresholds was missed; the default is any. */
  missed: z.array(z.string()).optional(),
  instruction: z.string().optional(),
  /** How a record's search changes. */
  search: z.string().optional(),
  /** A fix in code. */
  fix: z.string().optional(),
});

const exits = z.strictObject({
  quality_threshold: z.strictObject({ action, overall: z.number().optional() }).optional(),
  consensus: z.strictObject({ action }).optional(),
  convergence: z
    .strictObject({
      action,
      threshold: z.number().min(0).max(1).default(0.9),
      signals: z
        .array(z.enum(["feedback", "shrinking", "blockers"]))
        .min(1)
        .default(["feedback", "shrinking", "blockers"]),
    })
    .optional(),
  below_minimum: z.strictObject({ action, overall: z.number() }).optional(),
  regression: z.strictObject({ action, margin: z.number().nonnegative().default(0) }).optional(),
  needs_input: z.strictObject({ action }).optional(),
  no_improvement: z.strictObject({ action, patience: z.number().int().positive().default(1) }).optional(),
  diminishing_returns: z.strictObject({ action, gain: z.number().positive() }).optional(),
  max_iterations: z.strictObject({ action }).default({ action: "stop" }),
  gate_escalation: z.strictObject({ action: action.exclude(["accept"]) }).default({ action: "ask" }),
});

const candidates = z.strictObject({
  /** How many are drafted. The default is one for each of `agents`, or else none if there are `inputs`, or else 3. */
  count: count.optional(),
  /** Who drafts them, in turn. The default is the stage's agent. */
  agents: names,
  /** The crew's inputs that hold the user's own candidates. */
  inputs: names,
  tally: z.enum(["borda", "plurality"]).default("borda"),
  tie: z.enum(["earlier", "ask"]).default("earlier"),
});

const stage = z.strictObject({
  agent: z.string(),
  artifact: z.enum(["document", "folder", "record"]).default("document"),
  /** The kind of a record. */
  record: z.string().optional(),
  /** The Markdown file of a folder that is split into sections. */
  main: z.string().default("README.md"),
  /** The agent that opens the stage by reading the input and the sources. */
  analyst: z.string().optional(),
  sections: named(requiredSection),
  /** Takes the document of the stage before as its input; otherwise that is a source for a new draft. */
  refines: z.boolean().default(false),
  /** The earlier stage whose record gives a first draft its outline. */
  outlineFrom: z.string().optional(),
  /** Fields of a first draft's front matter, each with what it should say. */
  frontMatter: named(z.string()),
  locked: names,
  invented: z.enum(["refuse", "flag"]).default("flag"),
  /** One call revises the whole document, or one call each section. A small model always edits by section. */
  editing: z.enum(["document", "sections"]).default("document"),
  /** The agent that checks a whole revision's facts. The default is the first reviewer, or else the stage's agent. */
  factCheck: z.string().optional(),
  /** A whole revision may have `times` the input's words, or `atLeast` if that is more. */
  maxWords: z.strictObject({ times: z.number().positive(), atLeast: count.default(0) }).optional(),
  /** From the second whole revision on, a smaller gain ends the loop, unless a reviewer's `must` is open. */
  minGain: z.number().positive().optional(),
  /** Options by measure. A measure named here runs even if no metric or threshold uses it. */
  measures: named(z.record(z.string(), z.unknown())),
  metrics: named(metric),
  /** The top of the scale of `overall`. */
  scale: z.number().positive().default(100),
  gate: z
    .strictObject({
      thresholds: named(threshold),
      retries: count.default(3),
      ladder: z.array(strategy).default([]),
    })
    .prefault({}),
  panel: z
    .strictObject({
      reviewers: named(z.strictObject({ weight, veto: z.boolean().default(false) })),
      rule: z.union([z.enum(["majority", "unanimous"]), z.number().gt(0).max(1)]).default("majority"),
      quorum: count.default(0),
      /** How many reasons to turn the work down the report opens with. */
      objections: count.default(0),
    })
    .prefault({}),
  /** The first try is several drafts, which the panel ranks. */
  candidates: candidates.optional(),
  exits: exits.prefault({}),
  minIterations: count.default(0),
  maxIterations: z.number().int().positive().default(5),
  approval: z.boolean().default(false),
  /** The result is put to use as it is, so approval settles its markers, and fills these fields of its front matter. */
  publish: z.strictObject({ fields: z.array(z.enum(["slug", "description", "date"])).default([]) }).optional(),
  /** Built-in code that collects sources from the crew's inputs before the run. */
  gather: z.enum(["ranking_pages"]).optional(),
  /** Pause for a person after every iteration. */
  pause: z.boolean().default(false),
  pausePrompt: z
    .string()
    .default(
      "Iteration {{iteration}} is ready. What works, what should improve, and what blocks? Type approve to finish.",
    ),
  /** The title of a table of iterations that ends the output. A later run replaces it and does not score it. */
  historyTable: z.string().optional(),
  /** Grades by measure or metric, best first. The first that holds is the figure's grade. */
  bands: named(z.array(z.strictObject({ grade: z.string(), min: z.number().optional(), max: z.number().optional() }))),
  /** Templates of files written beside the output. */
  reports: named(prompt),
});

const on = z.boolean().default(true);

export const crewSchema = z.strictObject({
  name,
  description: z.string().default(""),
  inputs: named(input),
  agents: z.record(name, agent),
  /** Custom measures, fixes, records and tools: the path of a module whose default export it is. */
  measures: named(z.string()),
  fixes: named(z.string()),
  /** A record may also be a JSON Schema. */
  records: named(z.union([z.string(), z.record(z.string(), z.unknown())])),
  tools: named(z.string()),
  mcp: named(mcpServer),
  /** Run in the order written. */
  stages: z.record(name, stage),
  limits: z
    .strictObject({
      timeout: duration.default("30m"),
      iterationTimeout: duration.default("10m"),
      callTimeout: duration.default("5m"),
      /** For one call of an async measure or fix. The default is `callTimeout`. */
      measureTimeout: duration.optional(),
      retryDelay: duration.default("1s"),
      maxTokens: count.optional(),
      maxCost: z.number().positive().optional(),
      errors: z.number().int().positive().default(3),
      attempts: z.number().int().positive().default(3),
      concurrency: z.number().int().positive().default(8),
    })
    .prefault({}),
  tracking: z
    .strictObject({
      deltas: on,
      rationale: on,
      linking: on,
      feedbackScores: on,
      history: on,
      delta: z.enum(["line", "summary", "semantic"]).default("semantic"),
      report: z.enum(["detailed", "summary", "minimal"]).default("detailed"),
    })
    .prefault({}),
  retention: z.enum(["all", "versions", "none"]).default("all"),
});

export type CrewDefinition = z.output<typeof crewSchema>;
export type Agent = z.output<typeof agent>;
export type Stage = z.output<typeof stage>;
export type Metric = z.output<typeof metric>;
export type ChecklistItem = z.output<typeof checklistItem>;
export type RequiredSection = z.output<typeof requiredSection>;
export type Strategy = z.output<typeof strategy>;
export type ExitAction = z.output<typeof action>;
