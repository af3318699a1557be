import { z } from "zod";
import type { ModelConfig } from "./architecture.js";
import type { GgufMetadata } from "./gguf-layout.js";

const KINDS = { normal: 1, control: 3, userDefined: 4, unused: 5 };

const tokenizerSchema = z.object({
  model: z.object({
    vocab: z.record(z.string(), z.number()),
    merges: z.array(z.union([z.string(), z.array(z.string())])),
  }),
  added_tokens: z.array(z.object({ id: z.number(), content: z.string(), special: z.boolean() })),
});

/** A byte-level BPE tokenizer.json as GGUF metadata. `pre` is llama.cpp's name for its way of splitting words. */
export function vocabularyMetadata(tokenizerJson: unknown, config: ModelConfig, pre: string): GgufMetadata {
  const { model, added_tokens: added } = tokenizerSchema.parse(tokenizerJson);
  const tokens = Array.from({ length: config.vocab_size }, (_, id) => `[PAD${id}]`);
  const kinds = tokens.map(() => KINDS.unused);
  for (const [token, id] of Object.entries(model.vocab)) {
    tokens[id] = token;
    kinds[id] = KINDS.normal;
  }
  for (const { id, content, special } of added) {
    tokens[id] = content;
    kinds[id] = special ? KINDS.control : KINDS.userDefined;
  }
  return {
    "tokenizer.ggml.model": ["string", "gpt2"],
    "tokenizer.ggml.pre": ["string", pre],
    "tokenizer.ggml.tokens": ["string", tokens],
    "tokenizer.ggml.token_type": ["i32", kinds],
    "tokenizer.ggml.merges": ["string", model.merges.map((merge) => [merge].flat().join(" "))],
    "tokenizer.ggml.bos_token_id": ["u32", config.bos_token_id],
    "tokenizer.ggml.eos_token_id": ["u32", config.eos_token_id],
    "tokenizer.ggml.add_bos_token": ["bool", false],
  };
}
