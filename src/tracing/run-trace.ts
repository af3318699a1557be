import { type Attributes, type Context, context, type Span, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { QuorateError } from "../errors.js";
import type { GraphNode } from "../graph/topology.js";
import { ModelError } from "../models/model-error.js";
import type { CallRecord } from "../models/types.js";
import type { EventData, RunEvent } from "../run/events.js";
import { Halt } from "../run/halt.js";
import type { RunRecord } from "../store/store.js";
import { contentAttributes, eventAttributes, runAttributes, usageAttributes } from "./attributes.js";

/** The providers that the conventions know by another name. */
const PROVIDERS: Record<string, string> = { google: "gcp.gemini", azure: "azure.ai.openai" };

/** The spans of one session, named by OpenTelemetry's GenAI conventions. */
export class RunTrace {
  private readonly tracer = trace.getTracer("quorate");
  private readonly withContent = /^(true|span_only|span_and_event)$/i.test(
    process.env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT ?? "",
  );
  private readonly root?: Span;
  private readonly outer: Context = context.active();
  /** The open spans. Only reviewers run side by side, so an agent's name finds its node. */
  private readonly nodes = new Map<GraphNode, Span>();
  private readonly calls = new Map<string | undefined, Span>();

  /** `run` is changed in place by the session. In another's graph a session is one step, so the run has no span. */
  constructor(private readonly run: RunRecord) {
    if (run.settings.embedded) return;
    const attributes = { "gen_ai.operation.name": "invoke_workflow", "gen_ai.workflow.name": run.crew };
    this.root = this.start(`invoke_workflow ${run.crew}`, attributes);
  }

  async node<T>(node: GraphNode, work: () => Promise<T>): Promise<T> {
    const { name, step, agent } = node;
    const attributes = {
      "quorate.node": name,
      "quorate.step": step,
      ...(agent && { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": agent }),
    };
    const span = this.start(agent ? `invoke_agent ${agent}` : name, attributes, this.root);
    this.nodes.set(node, span);
    return this.within(span, work).finally(() => this.nodes.delete(node));
  }

  tool<T extends { failed?: boolean }>(agent: string, name: string, work: () => Promise<T>): Promise<T> {
    const attributes = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name };
    const span = this.start(`execute_tool ${name}`, attributes, this.spanOf(agent));
    return this.within(span, async () => {
      const result = await work();
      if (result.failed) markFailed(span, "tool_error");
      return result;
    });
  }

  hear(event: RunEvent): void {
    if (event.type === "model:call") this.call(event);
    else if (event.type === "node:start")
      [...this.nodes].find(([{ name }]) => name === event.node)?.[1].setAttributes(eventAttributes(event));
    else this.spanOf(event.type === "ballot" ? event.reviewer : undefined)?.setAttributes(eventAttributes(event));
  }

  /** A request that was answered ends here, where its prompt is known and whether its reply could be used. */
  answered(call: CallRecord): void {
    const span = this.calls.get(call.callId);
    if (!span) return;
    if (this.withContent) span.setAttributes(contentAttributes(call));
    if (call.error) markFailed(span, call.error.slice(0, call.error.indexOf(":")));
    this.endCall(call.callId);
  }

  /** `halt` is why the session was halted, if it was. */
  end(halt: unknown): void {
    for (const id of this.calls.keys()) this.endCall(id, kindOf(halt));
    if (!this.root) return;
    const { status, exitReason } = this.run;
    this.root.setAttributes(runAttributes(this.run));
    if (status === "failed") markFailed(this.root, exitReason ?? kindOf(halt));
    else if (status === "running") markFailed(this.root, kindOf(halt));
    this.root.end();
  }

  private call({ agent, task, phase, model, provider, callId, callUsage, error }: EventData["model:call"]): void {
    if (phase === "start") {
      const attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": PROVIDERS[provider ?? ""] ?? provider,
        "gen_ai.request.model": model,
        "gen_ai.agent.name": agent,
        "quorate.task": task,
        "quorate.call.id": callId,
      };
      this.calls.set(callId, this.start(`chat ${model}`, attributes, this.spanOf(agent), SpanKind.CLIENT));
    } else if (callUsage) this.calls.get(callId)?.setAttributes(usageAttributes(callUsage));
    else this.endCall(callId, error ?? "_OTHER");
  }

  private endCall(id: string | undefined, fault?: string): void {
    const span = this.calls.get(id);
    this.calls.delete(id);
    if (span && fault) markFailed(span, fault);
    span?.end();
  }

  private spanOf(agent?: string): Span | undefined {
    const open = [...this.nodes];
    return (open.find(([node]) => node.agent === agent) ?? open[0])?.[1] ?? this.root;
  }

  private start(name: string, own: Attributes, parent?: Span, kind = SpanKind.INTERNAL): Span {
    const attributes = { "quorate.run.id": this.run.id, ...own };
    return this.tracer.startSpan(name, { kind, attributes }, parent ? trace.setSpan(this.outer, parent) : this.outer);
  }

  /** Spans that the user's own measures and tools start become its children. */
  private async within<T>(span: Span, work: () => Promise<T>): Promise<T> {
    try {
      return await context.with(trace.setSpan(context.active(), span), work);
    } catch (error) {
      markFailed(span, kindOf(error));
      throw error;
    } finally {
      span.end();
    }
  }
}

function markFailed(span: Span, kind: string): void {
  span.setAttribute("error.type", kind).setStatus({ code: SpanStatusCode.ERROR });
}

function kindOf(error: unknown): string {
  if (error instanceof ModelError) return error.fault;
  if (error instanceof Halt) return error.reason;
  if (error instanceof QuorateError) return error.code;
  return error instanceof Error ? error.name : "_OTHER";
}
