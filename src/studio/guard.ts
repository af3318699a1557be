import { createHash, timingSafeEqual } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";

const HEADERS = {
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "Cache-Control": "no-store",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
};

/**
 * Lets in only requests that name this server, come from its own pages and carry its token. The token is never
 * put in a cookie, which a browser would send to every other port on this machine too.
 */
export function guard(token: string): MiddlewareHandler<{ Bindings: HttpBindings }> {
  return async (context, next) => {
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
    const { req, env } = context;
    const [host, origin] = [req.header("host") ?? "", req.header("origin")];
    const port = env.incoming.socket.localPort;
    if (![`127.0.0.1:${port}`, `localhost:${port}`].includes(host)) {
      return context.text("The studio answers only under its own address.", 403);
    }
    if (origin !== undefined && origin !== `http://${host}`) {
      return context.text("The studio answers only its own pages.", 403);
    }
    const given = req.header("authorization")?.replace(/^Bearer /, "") ?? req.query("token") ?? "";
    if (!timingSafeEqual(digest(given), digest(token))) {
      return context.text("Open the whole address that `quorate studio` printed, with its token.", 401);
    }
    await next();
  };
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
