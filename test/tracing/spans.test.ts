import { symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { project } from "../examples/project.js";
import { crewServer } from "../support/crew-server.js";
import { FULL_PID } from "../support/documents.js";

const SEND = ["--import", "./examples/tracing/send-spans.js"];

/** The example program, and a collector on loopback that speaks OTLP over HTTP. */
async function traced(script, { env = {} } = {}) {
  const received = [];
  const collector = createServer(async (request, response) => {
    const { resourceSpans } = await json(request);
    received.push(...resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans)));
    response.end("{}");
  });
  await new Promise((done) => collector.listen(0, "127.0.0.1", done));
  onTestFinished(() => void collector.close());
  const server = await crewServer(script);
  const { cwd, node } = project({ "pid.md": FULL_PID });
  symlinkSync(resolve("node_modules/@opentelemetry"), join(cwd, "node_modules/@opentelemetry"));
  const endpoint = `http://127.0.0.1:${collector.address().port}`;
  await node([...SEND, "examples/refine-pid.js", "pid.md"], {
    ...server.env,
    OTEL_EXPORTER_OTLP_ENDPOINT: endpoint,
    ...env,
  });
  const spans = received.map((span) => ({
    ...span,
    parent: received.find(({ spanId }) => spanId === span.parentSpanId)?.name,
    said: Object.fromEntries(span.attributes.map(({ key, value }) => [key, Object.values(value)[0]])),
  }));
  return { spans, calls: server.calls, named: (name) => spans.filter((span) => span.name === name) };
}

const CONTENT = { analyse: {}, review: { yes: true, reason: "Slot Saver is sound." } };

test("a run reaches the collector as one trace, with none of the document", async () => {
  const { spans, calls, named } = await traced(CONTENT);
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
  expect(spans.filter(({ parent }) => !parent)).toMatchObject([
    { name: "invoke_workflow pid", said: { "quorate.run.status": "accepted" } },
  ]);
  expect(named("gate")).toMatchObject([{ parent: "invoke_workflow pid", said: { "quorate.gate.passed": true } }]);
  expect(named("vote")[0].said["quorate.vote.ballots"].values).toHaveLength(3);
  const chats = named("chat scripted");
  expect(chats.map(({ parent }) => parent).sort()).toEqual(calls.map(({ agent }) => `invoke_agent ${agent}`).sort());
  for (const { said, status } of chats) {
    expect(said).toMatchObject({ "gen_ai.operation.name": "chat", "gen_ai.request.model": "scripted" });
    expect(said["gen_ai.usage.input_tokens"]).toBeGreaterThan(0);
    expect(status.code).toBe(0);
  }
  expect(JSON.stringify(spans)).not.toMatch(/slot.?saver|pid\.md/i);
});

test("prompts and replies are there when asked for", async () => {
  const { named } = await traced(CONTENT, { env: { OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "true" } });
  const { said } = named("chat scripted").find(({ parent }) => parent === "invoke_agent critic");
  expect(JSON.parse(said["gen_ai.input.messages"])[0].parts[0].content).toContain("# Slot Saver");
  expect(said["gen_ai.output.messages"]).toContain("Slot Saver is sound.");
});

test("a refused call marks its span, its node and the run as failed", async () => {
  const { spans } = await traced({});
  const failed = spans.filter(({ status, said }) => status.code === 2 && said["error.type"]);
  expect(failed.map(({ name }) => name)).toEqual(["chat scripted", "invoke_agent analyst", "invoke_workflow pid"]);
});

test("with no tracer registered, the API is never loaded", async () => {
  const program = `import { createRequire } from "node:module";
    await import("./examples/refine-pid.js");
    console.log(JSON.stringify(Object.keys(createRequire(import.meta.url).cache)));`;
  const { node } = project({ "pid.md": FULL_PID, "main.js": program });
  const printed = await node(["main.js", "pid.md"], (await crewServer(CONTENT)).env);
  expect(printed).toMatch(/^accepted.*better-sqlite3/s);
  expect(printed).not.toContain("@opentelemetry");
});
