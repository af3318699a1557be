import { type Context, Hono } from "hono";
import { z } from "zod";
import { QuorateError } from "../errors.js";
import { getCheckpoint, listCheckpoints } from "../report/inspect.js";
import { readRun } from "../report/stored-run.js";
import { summarise } from "../report/summarise.js";
import { forkRun, resumeRun } from "../runner.js";
import type { RunStore } from "../store/store.js";
import { draftView } from "./draft-view.js";
import type { Driver } from "./driver.js";
import { inbox } from "./inbox.js";
import type { OutputNames } from "./output-names.js";
import { reportHtml } from "./report-html.js";
import { resumeOptions } from "./resume-request.js";
import { runView } from "./run-view.js";
import { crewChoices, startRun } from "./start-run.js";

const forkRequest = z.strictObject({
  checkpoint: z.string(),
  model: z.string().optional(),
  thresholds: z.record(z.string(), z.number()).optional(),
});

/** What the pages ask of the server. Everything is read from the store, so other processes' runs show too. */
export function routes(store: RunStore, driver: Driver, outputs: OutputNames): Hono {
  return new Hono()
    .get("/crews", async (c) => c.json(await crewChoices()))
    .get("/runs", async (c) => c.json(await inbox(store)))
    .post("/runs", async (c) =>
      c.json({ id: await startRun(await c.req.formData().catch(unreadable), driver, outputs) }),
    )
    .get("/runs/:id", async (c) => {
      const view = await readRun(store, c.req.param("id"))
        .then((stored) => runView(store, stored))
        .catch((error: unknown) => {
          // A new run that was refused late is gone from the store, and only its problem is left.
          const { problem } = driver.stateOf(c.req.param("id"));
          throw problem ? new QuorateError("run_not_found", problem.message) : error;
        });
      const state = driver.stateOf(view.runId);
      return c.json({ ...view, ...state, ...(state.driven && { status: "running", pending: null }) });
    })
    .get("/runs/:id/draft", async (c) => {
      const stored = await readRun(store, c.req.param("id"));
      return c.json(await draftView(stored, (await summarise(stored, false)).pending?.base));
    })
    .get("/runs/:id/report", async (c) => c.html(await reportHtml(c.req.param("id"), { store })))
    .get("/runs/:id/checkpoints", async (c) => c.json(await listCheckpoints(c.req.param("id"), { store })))
    .get("/runs/:id/checkpoints/:step", async (c) =>
      c.json(await getCheckpoint(c.req.param("id"), c.req.param("step"), { store })),
    )
    .post("/runs/:id/resume", async (c) => {
      const stored = await readRun(store, c.req.param("id"));
      const given = await resumeOptions(await bodyOf(c), stored);
      return c.json({ id: await driver.launch((options) => resumeRun(stored.run.id, { ...options, ...given })) });
    })
    .post("/runs/:id/fork", async (c) => {
      const { checkpoint, ...given } = forkRequest.parse(await bodyOf(c));
      const id = await driver.launch((options) => forkRun(c.req.param("id"), checkpoint, { ...options, ...given }));
      return c.json({ id });
    })
    .post("/runs/:id/cancel", async (c) => {
      await driver.cancel(c.req.param("id"));
      return c.json({ id: c.req.param("id") });
    });
}

function bodyOf(context: Context): Promise<unknown> {
  return context.req.json().catch(unreadable);
}

function unreadable(cause: unknown): never {
  throw new QuorateError("invalid_option", "The request's body cannot be read.", { cause });
}
