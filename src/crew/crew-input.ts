import type { z } from "zod";
import type { RecordKind } from "../agents/record-kind.js";
import type { ChatModel } from "../models/types.js";
import type { AsyncMeasure, Crew, Fix, Tool } from "./crew.js";
import type { crewSchema } from "./schema.js";

type Data = z.input<typeof crewSchema>;
type StageData = Data["stages"][string];

/** By the part that is used, so that any copy of zod 4 will do. */
interface ZodSchema<Output = unknown> {
  _zod: { output: Output };
}
type JsonSchema = { [keyword: string]: unknown };

/** The type of `result.data` for a crew's `records`. */
export type DataOf<Records> = [keyof Records] extends [never]
  ? unknown
  : { [Name in keyof Records]: Records[Name] extends ZodSchema<infer Output> ? Output : unknown }[keyof Records];

interface Whole extends Omit<Data, "agents" | "measures" | "fixes" | "records" | "tools"> {
  agents: Record<string, Omit<Data["agents"][string], "model"> & { model?: string | ChatModel }>;
  /** Functions, or the paths of modules. */
  measures?: Record<string, string | AsyncMeasure>;
  fixes?: Record<string, string | Fix>;
  /** Schemas, kinds of record, or the paths of modules. */
  records?: Record<string, string | RecordKind | ZodSchema | JsonSchema>;
  /** LangChain tools, or the paths of modules. */
  tools?: Record<string, string | Tool>;
}

/** Any part of a map may be left out, or removed with null. Lists and code are given whole. */
type Override<T> = T extends readonly unknown[] | AsyncMeasure | Fix | ZodSchema | RecordKind | ChatModel | Tool
  ? T
  : T extends object
    ? { [K in keyof T]?: Override<T[K]> | null }
    : T;

/** Keys of a stage that stand at the top, and apply to the last stage. */
type Shorthand = Omit<StageData, "measures">;

/** What `defineCrew` takes: a whole crew, or the changes to the one that it extends. */
export type CrewInput =
  | (Whole & Partial<Shorthand> & { extends?: undefined })
  | (Omit<Whole, "stages"> & Shorthand & { extends?: undefined; stages?: undefined })
  | (Override<Whole & Shorthand> & { extends: string | Crew });
