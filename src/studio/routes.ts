import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { type Context, Hono } from "hono";
import { z } from "zod";
import { QuorateError } from "../errors.js";
import { exportStoredRun } from "../export/index.js";
import { checkpointOf, readCheckpoints } from "../report/checkpoints.js";
import { getCheckpoint } from "../report/inspect.js";
import { previewDecision } from "../report/preview.js";
import { readRun } from "../report/stored-run.js";
import { summarise } from "../report/summarise.js";
import { forkRun, resumeRun } from "../runner.js";
import type { RunStore } from "../store/store.js";
import { draftView } from "./draft-view.js";
import type { Driver } from "./driver.js";
import { Inbox } from "./inbox.js";
import type { OutputNames } from "./output-names.js";
import { reportHtml } from "./report-html.js";
import { resumeOptions, uploadedEdit } from "./resume-request.js";
import { runView } from "./run-view.js";
import { crewChoices, startRun } from "./start-run.js";
import type { Unsent } from "./unsent.js";

const forkRequest = z.strictObject({
  checkpoint: z.string(),
  model: z.string().optional(),
  thresholds: z.record(z.string(), z.number()).optional(),
});

const texts = z.record(z.string(), z.string().trim().min(1)).optional();
const choices = z.object({
  type: z.enum(["approve", "revise", "answer"]),
  answers: texts,
  wording: texts,
  undo: z.array(z.string()).optional(),
});

/** What the pages ask of the server. Everything is read from the store, so other processes' runs show too. */
export function routes(store: RunStore, driver: Driver, outputs: OutputNames, unsent: Unsent): Hono {
  const inbox = new Inbox(store);
  /** By run: the warnings of reading the edited file that was last uploaded. */
  const editWarnings = new Map<string, string[]>();
  return new Hono()
    .get("/crews", async (c) => c.json(await crewChoices()))
    .get("/runs", async (c) => c.json(await inbox.rows()))
    .post("/runs", async (c) => {
      const id = await startRun(await c.req.formData().catch(unreadable), store, driver, outputs);
      await unsent.clear("new");
      return c.json({ id });
    })
    .get("/unsent/:key", async (c) => c.json(await unsent.read(c.req.param("key"))))
    .post("/unsent/:key", async (c) => {
      await unsent.write(c.req.param("key"), await bodyOf(c));
      return c.json({});
    })
    .get("/runs/:id", async (c) => {
      const view = await readRun(store, c.req.param("id"))
        .then((stored) => runView(store, stored))
        .catch((error: unknown) => {
          // A new run that was refused late is gone from the store, and only its problem is left.
          const { problem } = driver.stateOf(c.req.param("id"));
          throw problem ? new QuorateError("run_not_found", problem.message) : error;
        });
      const state = driver.stateOf(view.runId);
      const warnings = [...view.warnings, ...(editWarnings.get(view.runId) ?? [])];
      return c.json({ ...view, ...state, warnings, ...(state.driven && { status: "running", pending: null }) });
    })
    .get("/runs/:id/draft", async (c) => {
      const stored = await readRun(store, c.req.param("id"));
      return c.json(await draftView(stored, (await summarise(stored, false)).pending?.base));
    })
    .post("/runs/:id/preview", async (c) =>
      c.json(await previewDecision(await readRun(store, c.req.param("id")), choices.parse(await bodyOf(c)))),
    )
    .get("/runs/:id/export/:format", async (c) => {
      const format = z.enum(["docx", "html", "md"]).parse(c.req.param("format"));
      const clean = c.req.query("clean") !== undefined;
      const { bytes, name, mediaType } = await exportStoredRun(await readRun(store, c.req.param("id")), format, {
        clean,
      });
      return download(c, bytes, name, mediaType);
    })
    .get("/runs/:id/export-warnings", async (c) =>
      c.json((await exportStoredRun(await readRun(store, c.req.param("id")), "docx")).warnings),
    )
    .get("/runs/:id/files/:index", async (c) => {
      const path = Object.keys((await store.getRun(c.req.param("id"))).written)[Number(c.req.param("index"))] ?? "";
      const bytes = await readFile(path).catch((cause: unknown) => {
        throw new QuorateError("run_not_found", "That file has been moved or deleted.", { cause });
      });
      return download(c, bytes, basename(path), "application/octet-stream");
    })
    .post("/runs/:id/edit", async (c) => {
      const [{ id, settings }, form] = [
        await store.getRun(c.req.param("id")),
        await c.req.formData().catch(unreadable),
      ];
      const warnings: string[] = [];
      const decision = await uploadedEdit(form, id, store, (message) => warnings.push(message));
      editWarnings.set(id, warnings);
      return c.json({ id: await driver.launch((options) => resumeRun(id, { ...options, decision }), settings) });
    })
    .get("/runs/:id/report", async (c) => c.html(await reportHtml(c.req.param("id"), { store })))
    .get("/runs/:id/checkpoints", async (c) => {
      const steps = await readCheckpoints(store, c.req.param("id"));
      return c.json(steps.map((each) => ({ ...checkpointOf(each), judged: each.judged })));
    })
    .get("/runs/:id/checkpoints/:step", async (c) =>
      c.json(await getCheckpoint(c.req.param("id"), c.req.param("step"), { store })),
    )
    .post("/runs/:id/resume", async (c) => {
      const stored = await readRun(store, c.req.param("id"));
      const given = await resumeOptions(await bodyOf(c), stored, store);
      const { id, settings } = stored.run;
      await driver.launch((options) => resumeRun(id, { ...options, ...given }), settings);
      if (given.decision && given.decision.type !== "edit") await unsent.clear(`${id}-${given.decision.at}`);
      return c.json({ id });
    })
    .post("/runs/:id/fork", async (c) => {
      const { checkpoint, ...given } = forkRequest.parse(await bodyOf(c));
      const { id, settings } = await store.getRun(c.req.param("id"));
      return c.json({
        id: await driver.launch((options) => forkRun(id, checkpoint, { ...options, ...given }), settings),
      });
    })
    .post("/runs/:id/cancel", async (c) => {
      await driver.cancel(c.req.param("id"));
      return c.json({ id: c.req.param("id") });
    });
}

function download(context: Context, bytes: Buffer, name: string, mediaType: string): Response {
  const encoded = encodeURIComponent(name).replace(/['()*]/g, "_");
  const headers = { "Content-Type": mediaType, "Content-Disposition": `attachment; filename*=UTF-8''${encoded}` };
  return context.body(new Uint8Array(bytes), 200, headers);
}

function bodyOf(context: Context): Promise<unknown> {
  return context.req.json().catch(unreadable);
}

function unreadable(cause: unknown): never {
  throw new QuorateError("invalid_option", "The request's body cannot be read.", { cause });
}
