import { availableParallelism } from "node:os";
import type { Llama } from "node-llama-cpp";
import { importOptional, QuorateError } from "../../errors.js";

export interface Runtime {
  library: typeof import("node-llama-cpp");
  llama: Llama;
  threads: number;
}

let runtime: Promise<Runtime> | undefined;

/** llama.cpp, from the binaries that node-llama-cpp ships. It is never downloaded or built here. */
export function loadRuntime(): Promise<Runtime> {
  runtime ??= start().catch((error: unknown) => {
    runtime = undefined;
    throw error;
  });
  return runtime;
}

async function start(): Promise<Runtime> {
  const setting = process.env.QUORATE_THREADS;
  const threads = setting ? Number(setting) : availableParallelism();
  if (!Number.isInteger(threads) || threads < 1) {
    throw new QuorateError("invalid_option", `QUORATE_THREADS must be a whole number from 1 up, not "${setting}".`);
  }
  const library = await importOptional(() => import("node-llama-cpp"), "it", "node-llama-cpp@3.21.1");
  const llama = await library.getLlama({
    build: "never",
    skipDownload: true,
    progressLogs: false,
    logLevel: library.LlamaLogLevel.disabled,
    logger: () => undefined,
    maxThreads: threads,
  });
  return { library, llama, threads };
}
