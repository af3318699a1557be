import type { LlamaModel } from "node-llama-cpp";
import pLimit, { type LimitFunction } from "p-limit";
import type { ModelInfo } from "../types.js";
import { createPromptTokenizer, type PromptTokenizer } from "./chat-prompt.js";
import { measureSpeed } from "./measure-speed.js";
import type { Runtime } from "./runtime.js";
import { type SequenceChooser, sequenceChooser } from "./sequence-chooser.js";

const CONTEXT = { min: 2048, max: 16_384 };
const SMALL_PARAMETERS = 14e9;
const TINY_PARAMETERS = 1e9;

export interface LoadedModel {
  info: ModelInfo;
  runtime: Runtime;
  model: LlamaModel;
  /** A sequence holds an earlier request, so that the next can start from what they share. */
  sequenceFor: SequenceChooser;
  tokenize: PromptTokenizer;
  /** Gives the model to one request at a time. */
  inTurn: LimitFunction;
}

export async function loadModel(runtime: Runtime, modelPath: string, name: string): Promise<LoadedModel> {
  const model = await runtime.llama.loadModel({ modelPath });
  try {
    const tokenize = createPromptTokenizer(model);
    const max = Math.min(CONTEXT.max, model.trainContextSize);
    const contextSize = { min: Math.min(CONTEXT.min, max), max };
    const sequence = (await model.createContext({ contextSize, threads: runtime.threads })).getSequence();
    const parameters = model.fileInsights.totalParameters;
    const info = {
      name,
      local: true,
      small: parameters < SMALL_PARAMETERS,
      tiny: parameters < TINY_PARAMETERS,
      speed: await measureSpeed(sequence),
    };
    const sequenceFor = sequenceChooser(sequence, runtime.threads);
    return { info, runtime, model, sequenceFor, tokenize, inTurn: pLimit(1) };
  } catch (error) {
    await model.dispose();
    throw error;
  }
}
