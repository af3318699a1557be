import { messageOf } from "../../errors.js";

// Gigabytes of weights are converted as they arrive, and never stored. The hub's own client cannot take up a broken
// stream where it stopped, or give up on a stalled one.
const RESUMES = 3;
const STALL_MS = 120_000;

/** The hub answered, but not with the file. */
export class HubRefusal extends Error {}

export interface Transfer {
  signal: AbortSignal;
  /** Bytes of one file. `total` is 0 where the hub does not say. */
  onBytes?(done: number, total: number): void;
}

/** Streams a file of a Hugging Face repository. A broken connection is taken up again where it stopped. */
export async function* streamHubFile(repo: string, file: string, transfer: Transfer): AsyncGenerator<Uint8Array> {
  const endpoint = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  const url = `${endpoint}/${repo}/resolve/main/${file.split("/").map(encodeURIComponent).join("/")}`;
  let done = 0;
  let total = 0;
  for (let resumes = 0; ; resumes++) {
    const connection = new AbortController();
    const stall = setTimeout(() => connection.abort(new Error("the hub stopped answering")), STALL_MS);
    try {
      const signal = AbortSignal.any([transfer.signal, connection.signal]);
      const response = await fetch(url, { headers: headersFrom(done), signal });
      if (response.status !== (done ? 206 : 200) || !response.body) {
        const what = done ? `the rest of ${file}, whose download broke off` : file;
        throw new HubRefusal(`the hub answered ${response.status} for ${what}`);
      }
      total ||= Number(response.headers.get("content-length"));
      const reader = response.body.getReader();
      for (let read = await reader.read(); !read.done; read = await reader.read()) {
        stall.refresh();
        done += read.value.length;
        transfer.onBytes?.(done, total);
        yield read.value;
      }
      return;
    } catch (cause) {
      transfer.signal.throwIfAborted();
      if (cause instanceof HubRefusal) throw cause;
      if (done === 0 || resumes === RESUMES) {
        throw new Error(`the download of ${file} failed (${messageOf((cause as Error).cause ?? cause)})`, { cause });
      }
    } finally {
      clearTimeout(stall);
      connection.abort();
    }
  }
}

export async function readHubJson(repo: string, file: string, signal: AbortSignal): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of streamHubFile(repo, file, { signal })) chunks.push(chunk);
  return JSON.parse(Buffer.concat(chunks).toString("utf8"));
}

function headersFrom(offset: number): Record<string, string> {
  const token = process.env.HF_TOKEN?.trim();
  return {
    // Offsets and sizes must count the bytes of the file itself.
    "accept-encoding": "identity",
    ...(token ? { authorization: `Bearer ${token}` } : {}),
    ...(offset ? { range: `bytes=${offset}-` } : {}),
  };
}
