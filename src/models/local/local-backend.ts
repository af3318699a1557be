import { messageOf } from "../../errors.js";
import type { Backend } from "../backend.js";
import { ModelError } from "../model-error.js";
import type { ModelNotice } from "../types.js";
import { findModel } from "./find-model.js";
import { generate } from "./generate.js";
import type { LoadedModel } from "./loaded-model.js";
import type { FetchOptions } from "./model-files.js";

const DEFAULT_TEMPERATURE = 0.2;

interface Load {
  model: Promise<LoadedModel>;
  /** That of the run which started the load. */
  signal: AbortSignal;
  /** What later runs must hear too, such as a fallback. */
  notices: ModelNotice[];
}

const loads = new Map<string, Load>();

/**
 * Opens `local`, `local:NAME`, `local:PATH` or `local:hf:OWNER/REPO/FILE`. Each is loaded once in a process, and
 * serves its requests one at a time. An abort rejects at once with the signal's reason.
 */
export async function openLocalBackend(
  spec: string,
  options: { temperature?: number; signal: AbortSignal; onNotice(notice: ModelNotice): void },
): Promise<Backend> {
  const loaded = await sharedModel(spec, options);
  const temperature = options.temperature ?? DEFAULT_TEMPERATURE;
  return {
    info: loaded.info,
    async complete(request) {
      try {
        return await untilAborted(loaded.inTurn(generate, loaded, request, temperature), request.signal);
      } catch (cause) {
        if (request.signal.aborted || cause instanceof ModelError) throw cause;
        throw new ModelError("server", `${loaded.info.name} failed: ${messageOf(cause)}`, { cause });
      }
    },
  };
}

async function sharedModel(spec: string, options: FetchOptions): Promise<LoadedModel> {
  options.signal.throwIfAborted();
  const earlier = loads.get(spec);
  if (!earlier) return untilAborted(startLoad(spec, options), options.signal);
  try {
    const model = await untilAborted(earlier.model, options.signal);
    for (const notice of earlier.notices) options.onNotice(notice);
    return model;
  } catch (error) {
    // Another run gave up its download, which is no reason for this one to fail.
    if (earlier.signal.aborted) return sharedModel(spec, options);
    throw error;
  }
}

function startLoad(spec: string, options: FetchOptions): Promise<LoadedModel> {
  const { signal } = options;
  const notices: ModelNotice[] = [];
  const onNotice = (notice: ModelNotice): void => {
    if (!notice.progress) notices.push(notice);
    options.onNotice(notice);
  };
  const model = findModel(spec, { signal, onNotice }).catch((error: unknown) => {
    loads.delete(spec);
    throw error;
  });
  loads.set(spec, { model, signal, notices });
  return model;
}

function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
