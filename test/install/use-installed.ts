// Run by scripts/check-install.sh, in a project that has installed the package.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { createCrewGraph, defineCrew, type RunResult, runCrew } from "quorate";
import { scriptedModel } from "quorate/testing";

const COMMAND = "node_modules/.bin/quorate";
const quorate = (...args: string[]) =>
  new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    execFile(COMMAND, args, (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }));
  });
const model = scriptedModel({
  analyse: {},
  review: {},
  write: ({ current }) => current || "[open question: What goes here?]",
});

const crew = defineCrew({ extends: "pid", maxIterations: 1 });
const result: RunResult = await runCrew({ crew, input: "initiative.md", out: "library.md", model, store: "memory" });
assert.equal(result.exitReason, "max_iterations");
assert.match(readFileSync("library.md", "utf8"), /open question: What goes here/);
assert.ok(createCrewGraph(crew).compile());
// @ts-expect-error The types must have arrived: were they missing, any option would do.
const _wrong = () => runCrew({ crew, maxIterations: "many" });

const server = createServer(async (request, response) => {
  const { messages, stream } = (await json(request)) as {
    messages: { role: string; content: string }[];
    stream?: boolean;
  };
  const reply = (await model.invoke(messages.map(({ role, content }) => [role, content]))) as { content: string };
  const message = { role: "assistant", content: reply.content };
  const body = JSON.stringify({ choices: [{ index: 0, message, delta: message, finish_reason: "stop" }] });
  response.writeHead(200, { "content-type": stream ? "text/event-stream" : "application/json" });
  response.end(stream ? `data: ${body}\n\ndata: [DONE]\n\n` : body);
});
await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
const run = await quorate("run", "pid", "initiative.md", "--base-url", url, "--model", "scripted", "--unattended");
server.close();
assert.equal(run.code, 0, run.stderr);
assert.match(readFileSync("initiative.refined.md", "utf8"), /## Market Evidence/);

const local = await quorate("run", "pid", "initiative.md", "--out", "local.md", "--json");
assert.match(JSON.parse(local.stdout).message, /npm install node-llama-cpp/);
assert.match((await quorate("runs", "--store", "postgres://127.0.0.1:9/none")).stderr, /npm install .*pg/);

const studio = spawn(COMMAND, ["studio"]);
try {
  const address = await new Promise<URL>((resolve, reject) => {
    let printed = "";
    for (const stream of [studio.stdout, studio.stderr]) {
      stream.on("data", (text) => {
        printed += text;
        const found = /(http:\S+)\s/.exec(printed)?.[1];
        if (found) resolve(new URL(found));
      });
    }
    studio.on("exit", () => reject(new Error(printed)));
  });
  const first = await fetch(address, { redirect: "manual" });
  const headers = { cookie: first.headers.getSetCookie()[0]?.split(";")[0] ?? "" };
  const page = first.ok ? first : await fetch(new URL(first.headers.get("location") ?? "", address), { headers });
  const script = /<script[^>]* src="([^"]+)"/.exec(await page.text())?.[1];
  assert.ok(script, "The studio's page names no script.");
  assert.equal((await fetch(new URL(script, address), { headers })).status, 200);
} finally {
  studio.kill();
}
console.log("The installed package works.");
