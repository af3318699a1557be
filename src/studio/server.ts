import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { LIMITS, tooLarge } from "../document/limits.js";
import { messageOf, QuorateError } from "../errors.js";
import type { DriveOptions } from "../run/options.js";
import type { RunStore } from "../store/store.js";
import { readAsset, shell } from "./assets.js";
import { Driver } from "./driver.js";
import { guard } from "./guard.js";
import { OutputNames } from "./output-names.js";
import { httpStatusOf, problemOf } from "./problem.js";
import { routes } from "./routes.js";
import { Unsent } from "./unsent.js";

/** The model and the limits hold for every run that has none of its own. */
export interface StudioOptions extends DriveOptions {
  store: RunStore;
  /** Where new runs write their output. */
  folder: string;
  /** The default is any free one. */
  port?: number;
}

export interface Studio {
  /** With the token. */
  url: string;
  /** Cancels the runs that it drives, and leaves the store open. */
  close(): Promise<void>;
}

export async function startStudio({ folder, port = 0, ...options }: StudioOptions): Promise<Studio> {
  const token = randomBytes(24).toString("base64url");
  const driver = new Driver(options);
  const maxSize = LIMITS.markupFileBytes;
  const app = new Hono<{ Bindings: HttpBindings }>()
    .use(guard(token))
    .use(bodyLimit({ maxSize, onError: (c) => c.json(problemOf(tooLarge("The upload", maxSize)), 413) }))
    .get("/", (c) => c.html(shell(token)))
    .get("/studio.js", async (c) => c.body(await readAsset("studio.js"), 200, { "Content-Type": "text/javascript" }))
    .get("/studio.css", async (c) => c.body(await readAsset("studio.css"), 200, { "Content-Type": "text/css" }))
    .route("/api", routes(options.store, driver, new OutputNames(folder, options.store), new Unsent(folder)))
    .onError((error, c) => c.json(problemOf(error), httpStatusOf(problemOf(error))));

  // The model client shares this process, and must keep Node's own Request and Response.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, "127.0.0.1"), "listening").catch((cause: unknown) => {
    const message = `The studio cannot use port ${port} (${messageOf(cause)}). Leave out --port for a free one.`;
    throw new QuorateError("invalid_option", message, { cause });
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    async close() {
      server.close();
      server.closeAllConnections();
      await driver.close();
    },
  };
}
