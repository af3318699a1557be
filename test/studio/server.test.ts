import { appendFileSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { getRun } from "../../src/report/inspect.js";
import { startQuorate } from "../support/cli.js";
import { PID_WITHOUT_MARKET } from "../support/documents.js";
import { stall } from "../support/model-server.js";
import { openStudio, waitingScript } from "./studio.js";

const patiently = { timeout: 90_000, interval: 100 };

function form(fields) {
  const data = new FormData();
  for (const [name, value] of Object.entries(fields)) data.set(name, value);
  return data;
}

/** Unlike fetch, this can set any header. No body is sent. */
function ask(url, headers = {}, method = "GET") {
  return new Promise<{ statusCode?: number; headers: object }>((resolve, reject) => {
    const sent = request(url, { method, headers, agent: false }, (reply) => {
      resolve(reply);
      sent.destroy();
    });
    sent.on("error", reject).flushHeaders();
  });
}

test("it refuses a missing token, a foreign origin or host, a huge body, and paths on its machine", async () => {
  const { url, origin, token, folder, api } = await openStudio({}, { "crew.yaml": "extends: pid", "serp.json": "{}" });
  const status = async (address, headers?, method?) => (await ask(address, headers, method)).statusCode;
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/);
  expect((await ask(url)).headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
  for (const path of ["/", "/studio.js", "/api/runs"]) {
    const good = `${origin}${path}?token=${token}`;
    expect(await status(good, { Origin: origin })).toBe(200);
    expect(await status(origin + path)).toBe(401);
    expect(await status(`${good}x`)).toBe(401);
    expect(await status(good, { Origin: "http://elsewhere.example" })).toBe(403);
    expect(await status(good, { Origin: "null" })).toBe(403);
    expect(await status(good, { Host: `elsewhere.example:${new URL(url).port}` })).toBe(403);
  }
  expect(await status(`${origin}/api/runs`, { "Content-Length": 0 }, "POST")).toBe(401);
  expect(await status(`${origin}/api/runs?token=${token}`, { "Content-Length": 10 ** 8 }, "POST")).toBe(413);

  const start = (fields) => api("/runs", form(fields));
  expect(await start({ crew: join(folder, "crew.yaml"), brief: "A" })).toMatchObject({ code: "invalid_crew" });
  const named = await start({ crew: "seo", "set.keyword": "a", "set.serp": join(folder, "serp.json") });
  expect(named).toMatchObject({ http: 400, message: "The input serp must be uploaded." });
  const broken = await start({ crew: "pid", document: new File(["No archive."], "../plan.docx") });
  expect(broken).toMatchObject({
    http: 400,
    code: "invalid_input",
    message: expect.stringMatching(/^[^/]*plan\.docx/),
  });
  expect(await start({ crew: "pid" })).toMatchObject({ http: 400, code: "invalid_input" });
  expect(await api("/runs/none")).toMatchObject({ http: 404 });
  expect(await api("/runs")).toEqual({ http: 200 });
});

test("uploads replace no file, a decision is bound to its pause, and an edited output can be handed in", async () => {
  const { folder, store, api } = await openStudio(waitingScript(), { "plan.refined.md": "Mine." });
  const settled = async (id) => {
    await expect.poll(async () => (await api(`/runs/${id}`)).status, patiently).not.toBe("running");
    return api(`/runs/${id}`);
  };
  const upload = async (file) => settled((await api("/runs", form({ crew: "pid", document: file }))).id);
  const first = await upload(new File([PID_WITHOUT_MARKET], "plan.md"));
  expect(first).toMatchObject({ status: "waiting", output: "plan-2.refined.md" });
  expect(readFileSync(join(folder, "plan.refined.md"), "utf8")).toBe("Mine.");

  const resume = (body) => api(`/runs/${first.runId}/resume`, body);
  const decision = { type: "approve", at: first.pending.id };
  expect(await resume({ decision: { type: "approve" } })).toMatchObject({ http: 400 });
  expect(await resume({ decision: { ...decision, at: "p0" } })).toMatchObject({ code: "invalid_decision" });
  expect(await resume({ decision, out: "elsewhere.md" })).toMatchObject({ code: "invalid_option" });
  appendFileSync(join(folder, first.output), "- Clinics may close. Mitigation: the pilot has spare ones.\n");
  expect(await resume({ decision })).toMatchObject({ http: 409, code: "output_edited" });
  await resume({ decision, edited: "use" });
  await settled(first.runId);
  expect((await getRun(first.runId, { store })).text).toContain("Clinics may close.");

  const page = await upload(new File(["<h1>Plan</h1><p>Clinics lose <b>many</b> visits.</p>"], "plan.html"));
  expect(readFileSync(join(folder, "plan-3.refined.md"), "utf8")).toContain("Clinics lose **many** visits.");
  expect(page.title).toBe("Plan");
});

test("it shows another process's run, resumes it once that is dead, and cancels only its own", async () => {
  const { folder, store, model, command, api } = await openStudio({ analyse: stall }, { "a.md": PID_WITHOUT_MARKET });
  const other = startQuorate(["run", "pid", "a.md", "--store", store], { cwd: folder, env: model.env });
  await expect.poll(() => model.calls.length, patiently).toBe(1);
  const run = `/runs/${(await api("/runs"))[0].id}`;
  expect(await api(run)).toMatchObject({ status: "running", active: ["analyst"] });
  expect(await api(`${run}/cancel`, {})).toMatchObject({ http: 409 });
  expect(await api(`${run}/resume`, {})).toMatchObject({ code: "run_busy" });

  other.child.kill("SIGKILL");
  await other.done;
  expect(await api(run)).toMatchObject({ status: "interrupted" });
  await api(`${run}/resume`, {});
  expect(await api(run)).toMatchObject({ status: "running", driven: {} });
  await api(`${run}/cancel`, {});
  expect(await api(run)).toMatchObject({ status: "failed", exitReason: "cancelled" });

  const { id } = await api(`${run}/resume`, {});
  command.child.kill("SIGINT");
  expect((await command.done).code).toBe(0);
  expect(await getRun(id, { store })).toMatchObject({ status: "failed", exitReason: "cancelled" });
});
