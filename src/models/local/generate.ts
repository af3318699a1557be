import type { LlamaContextSequence, SequenceEvaluateOptions, Token } from "node-llama-cpp";
import type { BackendReply, BackendRequest } from "../backend.js";
import { ModelError } from "../model-error.js";
import type { LoadedModel } from "./loaded-model.js";
import { planReply } from "./reply-plan.js";
import { textOf } from "./token-text.js";

const SEED = 1;
const REPEAT = { penalty: 1.05, tokens: 64 };
const MIN_BATCH = 32;
/** node-llama-cpp starts to drop old tokens just before the context is full. */
const CONTEXT_MARGIN = 2;

/** Answers one request. The caller must hold the model's turn. */
export async function generate(
  loaded: LoadedModel,
  request: BackendRequest,
  temperature: number,
): Promise<BackendReply> {
  const { model, runtime } = loaded;
  request.signal.throwIfAborted();
  const plan = planReply(request);
  const prompt = loaded.tokenize(request, plan.opening);
  const sequence = await loaded.sequenceFor(prompt);
  const room = sequence.contextSize - CONTEXT_MARGIN - prompt.length;
  const needed = Math.min(request.outputTokens, plan.limit);
  if (room < needed) {
    throw new ModelError(
      "context_exceeded",
      `A request of ${prompt.length} tokens and a reply of ${needed} do not fit in the ${sequence.contextSize} that ` +
        `${loaded.info.name} holds. Split the document, or use a model with a larger context window.`,
    );
  }

  const output: Token[] = [];
  const options: SequenceEvaluateOptions = {
    temperature: request.format.kind === "choice" ? 0 : temperature,
    seed: SEED,
  };
  if (plan.grammar) {
    const grammar = await runtime.llama.createGrammar({ grammar: plan.grammar });
    options.grammarEvaluationState = new runtime.library.LlamaGrammarEvaluationState({ model, grammar });
  } else {
    options.repeatPenalty = { penalty: REPEAT.penalty, punishTokens: () => output.slice(-REPEAT.tokens) };
  }

  const cachedTokens = await prefill(sequence, loaded, prompt.slice(0, -1), request.signal);
  const usage = (): BackendReply["usage"] => ({
    inputTokens: prompt.length,
    outputTokens: output.length,
    cachedTokens,
  });
  const limit = Math.min(plan.limit, room);
  let generated = "";
  for await (const token of sequence.evaluate(prompt.slice(-1), options)) {
    request.signal.throwIfAborted();
    output.push(token);
    // A grammar counts a control token by its spelling; in free text it is no part of the reply.
    generated = textOf(model, plan.grammar ? output : output.filter((t) => !model.getTokenAttributes(t).control));
    const text = plan.settled(generated);
    if (text !== undefined) return { text, truncated: false, usage: usage() };
    if (output.length >= limit) break;
  }
  return { ...plan.ended(generated, output.length >= limit), usage: usage() };
}

/** Brings the sequence to these tokens, and returns how many it held already. */
async function prefill(
  sequence: LlamaContextSequence,
  { info }: LoadedModel,
  tokens: Token[],
  signal: AbortSignal,
): Promise<number> {
  await sequence.adaptStateToTokens(tokens, false);
  const cached = sequence.nextTokenIndex;
  // A batch cannot be interrupted, so a slow machine takes short ones.
  const batch = MIN_BATCH * Math.ceil((info.speed?.input ?? 1) / MIN_BATCH);
  for (let start = cached; start < tokens.length; start += batch) {
    await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(start, start + batch));
    signal.throwIfAborted();
  }
  return cached;
}
