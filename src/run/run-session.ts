import type { Speaker } from "../agents/speaker.js";
import type { Toolbox } from "../agents/tool-user.js";
import type { Crew } from "../crew/crew.js";
import { deliverable } from "../evaluation/best-version.js";
import type { GraphSession } from "../graph/run-node.js";
import { nodesAt, nodesOf } from "../graph/topology.js";
import type { Ledger } from "../ledger/types.js";
import { ModelError } from "../models/model-error.js";
import type { CallRecord, Journal } from "../models/types.js";
import { addUsage, NO_USAGE } from "../models/usage.js";
import { plural } from "../report/plural.js";
import { hash } from "../store/hash.js";
import type { Batch, Lease, RunRecord, RunSettings, RunStore } from "../store/store.js";
import type { RunTrace } from "../tracing/run-trace.js";
import { Clock } from "./clock.js";
import { millisecondsOf } from "./duration.js";
import type { Emit, RunEvent } from "./events.js";
import { Halt } from "./halt.js";
import { defaultLogger, log } from "./log.js";
import { type Limit, type Models, openModels } from "./models.js";
import type { DriveOptions } from "./options.js";
import { openTools, runTool, type Tools } from "./tools.js";
import { addWarning } from "./warnings.js";

export interface SessionOptions extends DriveOptions {
  limit?: Limit;
}

/** Events that only matter while they happen. */
const FLEETING = new Set(["node:start", "model:call", "model:notice"]);

/** One process's hold on a run, from when it takes the lease to the next pause or the end. */
export class RunSession implements GraphSession {
  readonly clock: Clock;
  /** Whether it has begun to store anything for the run. */
  hasWritten = false;
  trace?: RunTrace;
  private readonly stopper = new AbortController();
  private readonly values = new Map<string, unknown>();
  private readonly unhook: (() => void)[] = [];
  private unsaved = { blobs: new Map<string, string>(), events: [] as NonNullable<Batch["events"]>[number][] };
  private latest?: { hash: string; json: string };
  private step = 0;
  private errors = 0;
  private models?: Models;
  private tools?: Tools;
  private logger?: DriveOptions["logger"];

  constructor(
    readonly store: RunStore,
    readonly lease: Lease,
    readonly crew: Crew,
    /** Changed in place, and stored with each write. */
    readonly run: RunRecord,
    private readonly options: SessionOptions,
  ) {
    this.clock = new Clock(run.elapsedMs, this.halt);
    this.hook(options.signal, () => new Halt("cancelled", "The run was cancelled."));
    this.hook(lease.signal, () => lease.signal.reason);
  }

  get settings(): RunSettings {
    return this.run.settings;
  }

  get signal(): AbortSignal {
    return this.stopper.signal;
  }

  /** Aborts all that is in flight. The first reason stands. */
  readonly halt = (reason: unknown): void => this.stopper.abort(reason);

  /** Opens the models and tools. A decision that only ends the run needs neither. */
  async openModelsAndTools(): Promise<Models> {
    const { crew, settings, signal, emit, options, store, run } = this;
    const calls = await store.listCalls(run.id);
    const known = new Set(calls.map((call) => call.key));
    const journal: Journal = {
      find: async (key) => (known.has(key) ? store.findCall(run.id, key) : undefined),
      record: (call) => {
        known.add(call.key);
        this.trace?.answered(call);
        run.usage = addUsage(run.usage, call.usage);
        return this.flush([call]);
      },
    };
    this.logger = options.logger ?? (await defaultLogger(store.location));
    this.tools = await openTools(crew);
    this.models = await openModels({
      crew,
      settings,
      given: options,
      journal,
      spent: run.usage,
      limit: options.limit,
      signal,
      emit,
    });
    return this.models;
  }

  readonly emit: Emit = (type, data) => {
    const event = { type, runId: this.run.id, time: new Date().toISOString(), ...data } as RunEvent;
    if (type === "iteration:start") {
      this.errors = 0;
      this.clock.beginIteration();
    }
    // The key leaves out the time, so that a step that runs again does not store its events twice.
    if (!FLEETING.has(type))
      this.unsaved.events.push({ key: hash(`${this.step}${type}${JSON.stringify(data)}`), event });
    log(this.logger, event);
    this.trace?.hear(event);
    try {
      this.options.onEvent?.(event);
    } catch (error) {
      this.warn(`onEvent threw: ${error}`);
    }
  };

  warn(message: string): void {
    addWarning(this.run, message);
  }

  put(value: unknown): string {
    const json = JSON.stringify(value);
    const name = hash(json);
    if (!this.values.has(name)) {
      this.values.set(name, value);
      this.unsaved.blobs.set(name, json);
    }
    return name;
  }

  readonly get = async <T>(name: string): Promise<T> => {
    if (!this.values.has(name)) this.values.set(name, JSON.parse(await this.store.getBlob(this.run.id, name)));
    return this.values.get(name) as T;
  };

  async load(name: string): Promise<Ledger> {
    const ledger: Ledger = JSON.parse(
      this.latest?.hash === name ? this.latest.json : await this.store.getBlob(this.run.id, name),
    );
    this.step = ledger.step;
    return ledger;
  }

  /** A step that ends after a halt must not move the run on. */
  async commit(ledger: Ledger): Promise<string> {
    this.signal.throwIfAborted();
    this.run.decision = undefined;
    this.stage(ledger);
    await this.flush();
    return this.run.ledger;
  }

  /** Makes the ledger the run's latest, to be stored with the next write. */
  stage(ledger: Ledger): void {
    const json = JSON.stringify(ledger);
    this.latest = { hash: hash(json), json };
    this.unsaved.blobs.set(this.latest.hash, json);
    Object.assign(this.run, {
      ledger: this.latest.hash,
      next: nodesAt(nodesOf(this.crew.definition.stages), ledger),
      iterations: ledger.iteration,
      scores: deliverable(ledger)?.scores ?? {},
    });
  }

  async flush(calls: CallRecord[] = []): Promise<void> {
    this.hasWritten = true;
    const batch = this.unsaved;
    this.unsaved = { blobs: new Map(), events: [] };
    Object.assign(this.run, { elapsedMs: this.clock.elapsedMs, updatedAt: new Date().toISOString() });
    try {
      await this.lease.write({ ...batch, calls, run: this.run });
    } catch (error) {
      // A later write must not point to blobs that this one failed to store.
      for (const [name, json] of batch.blobs) this.unsaved.blobs.set(name, json);
      throw error;
    }
  }

  async speaker(agent: string, ledger: Ledger): Promise<Speaker> {
    return (this.models ?? (await this.openModelsAndTools())).speaker(agent, ledger.step, ledger.brief);
  }

  async toolbox(agent: string, ledger: Ledger): Promise<Toolbox> {
    const { agents, limits } = this.crew.definition;
    const run: Toolbox["run"] = async (tool, input) => {
      const result = await this.once(ledger, `${agent} ${tool.name} ${input}`, (signal) => {
        const deadline = AbortSignal.any([signal, AbortSignal.timeout(millisecondsOf(limits.callTimeout))]);
        const call = (): ReturnType<typeof runTool> => runTool(tool, input, deadline);
        return this.trace ? this.trace.tool(agent, tool.name, call) : call();
      });
      this.emit("tool:call", { agent, tool: tool.name, error: result.failed ? result.text : undefined });
      return result;
    };
    return { tools: this.tools?.of(agent) ?? [], maxCalls: agents[agent]?.maxToolCalls ?? 0, run };
  }

  async once<T>(
    { step }: Pick<Ledger, "step">,
    name: string,
    work: (signal: AbortSignal) => T | Promise<T>,
  ): Promise<T> {
    const key = `${step}:once:${hash(name)}`;
    const known = await this.store.findCall(this.run.id, key);
    if (known) return JSON.parse(known.reply);
    const started = Date.now();
    const pending = work(this.signal);
    if (!(pending instanceof Promise)) return pending;
    const result = await pending;
    this.signal.throwIfAborted();
    const call = {
      key,
      step,
      agent: "",
      task: "lookup",
      model: "",
      prompt: [name],
      reply: JSON.stringify(result ?? null),
    };
    await this.flush([{ ...call, usage: NO_USAGE, ms: Date.now() - started }]);
    return result;
  }

  recordError(agent: string, error: unknown): string {
    if (!(error instanceof ModelError) || error.fatal) throw error;
    this.emit("model:error", { agent, fault: error.fault, message: error.message });
    if (++this.errors < this.crew.definition.limits.errors) return error.message;
    throw new Halt(
      "error_threshold",
      `${plural(this.errors, "model error")} in one iteration. The last: ${error.message}`,
    );
  }

  async close(): Promise<void> {
    this.clock.stop();
    this.trace?.end(this.signal.reason);
    this.halt(new Halt("cancelled", "The run has ended."));
    for (const unhook of this.unhook) unhook();
    await this.tools?.close();
    await this.lease.release();
  }

  private hook(signal: AbortSignal | undefined, reason: () => unknown): void {
    const listener = (): void => this.halt(reason());
    if (signal?.aborted) listener();
    signal?.addEventListener("abort", listener);
    this.unhook.push(() => signal?.removeEventListener("abort", listener));
  }
}
