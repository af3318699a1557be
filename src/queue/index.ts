export { type BatchOptions, runBatch } from "./batch.js";
export type { BatchItem } from "./batch-item.js";
export { type RunningWorker, startWorker, type WorkerOptions } from "./worker.js";
