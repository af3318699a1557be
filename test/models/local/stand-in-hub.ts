import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished, vi } from "vitest";
import { scratch } from "../../support/scratch.js";

/**
 * Serves `OWNER/REPO/FILE` entries as the hub does, and gives the product an empty models folder and no loaded
 * model. `intercept` may answer a request itself, by returning true.
 */
export async function standInHub(files, intercept = (_path, _request, _response) => false) {
  const requests = [];
  const server = createServer((request, response) => {
    const path = request.url.slice(1).replace("/resolve/main", "");
    requests.push({ path, headers: request.headers });
    if (intercept(path, request, response)) return;
    if (!files[path]) return response.writeHead(404).end();
    const from = Number(request.headers.range?.match(/\d+/)[0] ?? 0);
    response.writeHead(from ? 206 : 200, { "content-length": files[path].length - from });
    response.end(files[path].subarray(from));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const folder = scratch();
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv("HF_TOKEN", "made-up-token");
  vi.stubEnv("QUORATE_MODELS", folder);
  vi.stubEnv("QUORATE_THREADS", "1");
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close();
    server.closeAllConnections();
  });

  vi.resetModules();
  const { openLocalBackend } = await import("../../../src/models/local/local-backend.js");
  const notices = [];
  const open = (spec, signal = new AbortController().signal) =>
    openLocalBackend(spec, { signal, onNotice: (notice) => notices.push(notice) });
  return { folder, requests, notices, open };
}

export function request(fields = {}) {
  return {
    system: "Review.",
    user: "A draft.",
    format: { kind: "text", lines: 1 },
    outputTokens: 100,
    maxTokens: 400,
    signal: new AbortController().signal,
    ...fields,
  };
}
