import { z } from "zod";
import type { GgufMetadata, GgufTensor } from "./gguf-layout.js";
import type { TensorType } from "./quantize.js";

/** The config.json of a Llama-shaped model whose output layer is its embedding. */
export const configSchema = z.object({
  model_type: z.enum(["llama", "smollm3"]),
  tie_word_embeddings: z.literal(true),
  hidden_size: z.int(),
  intermediate_size: z.int(),
  num_hidden_layers: z.int(),
  num_attention_heads: z.int(),
  num_key_value_heads: z.int(),
  max_position_embeddings: z.int(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  vocab_size: z.int(),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
});

export type ModelConfig = z.infer<typeof configSchema>;

export interface PlannedTensor extends GgufTensor {
  /** Its name in the publisher's files. */
  source: string;
  /** For queries and keys, whose rows llama.cpp wants in another order within each head. */
  headRows?: number;
}

export function architectureMetadata(config: ModelConfig): GgufMetadata {
  const arch = config.model_type;
  return {
    "general.architecture": ["string", arch],
    [`${arch}.block_count`]: ["u32", config.num_hidden_layers],
    [`${arch}.context_length`]: ["u32", config.max_position_embeddings],
    [`${arch}.embedding_length`]: ["u32", config.hidden_size],
    [`${arch}.feed_forward_length`]: ["u32", config.intermediate_size],
    [`${arch}.attention.head_count`]: ["u32", config.num_attention_heads],
    [`${arch}.attention.head_count_kv`]: ["u32", config.num_key_value_heads],
    [`${arch}.attention.layer_norm_rms_epsilon`]: ["f32", config.rms_norm_eps],
    [`${arch}.rope.freq_base`]: ["f32", config.rope_theta],
    [`${arch}.rope.dimension_count`]: ["u32", config.hidden_size / config.num_attention_heads],
    [`${arch}.vocab_size`]: ["u32", config.vocab_size],
  };
}

/** Every tensor that the model must have, known from its configuration before any weights arrive. */
export function planTensors(config: ModelConfig, matrices: TensorType): PlannedTensor[] {
  const { hidden_size: width, intermediate_size: inner } = config;
  const headRows = width / config.num_attention_heads;
  const shared = headRows * config.num_key_value_heads;
  const layer: [source: string, name: string, shape: number[], headRows?: number][] = [
    ["input_layernorm", "attn_norm", [width]],
    ["self_attn.q_proj", "attn_q", [width, width], headRows],
    ["self_attn.k_proj", "attn_k", [shared, width], headRows],
    ["self_attn.v_proj", "attn_v", [shared, width]],
    ["self_attn.o_proj", "attn_output", [width, width]],
    ["post_attention_layernorm", "ffn_norm", [width]],
    ["mlp.gate_proj", "ffn_gate", [inner, width]],
    ["mlp.up_proj", "ffn_up", [inner, width]],
    ["mlp.down_proj", "ffn_down", [width, inner]],
  ];
  const layers = Array.from({ length: config.num_hidden_layers }, (_, index) =>
    layer.map(
      ([source, name, shape, rows]): PlannedTensor => ({
        source: `model.layers.${index}.${source}.weight`,
        name: `blk.${index}.${name}.weight`,
        shape,
        type: shape.length === 1 ? "F32" : matrices,
        headRows: rows,
      }),
    ),
  );
  return [
    { source: "model.embed_tokens.weight", name: "token_embd.weight", shape: [config.vocab_size, width], type: "Q8_0" },
    ...layers.flat(),
    { source: "model.norm.weight", name: "output_norm.weight", shape: [width], type: "F32" },
  ];
}

/** Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours. Takes whole heads. */
export function interleaveHeads(values: Float32Array, headRows: number, width: number): Float32Array {
  const out = new Float32Array(values.length);
  for (let row = 0; row < values.length / width; row++) {
    const within = row % headRows;
    const from = row - within + (within >> 1) + (within % 2) * (headRows / 2);
    out.set(values.subarray(from * width, (from + 1) * width), row * width);
  }
  return out;
}
