import type { TensorType } from "./quantize.js";

export interface CatalogEntry {
  name: string;
  /** A ready GGUF file, tried first. */
  published?: { repo: string; file: string };
  /** The publisher's safetensors, converted when there is no ready file. */
  repo: string;
  matrices: TensorType;
  pre: string;
  template: string;
  /** Bytes of memory to run it with a useful context. */
  memory: number;
}

function chatMl(systemOpening = "", replyOpening = ""): string {
  return (
    "{% for message in messages %}{{ '<|im_start|>' + message.role + '\\n' }}" +
    `{% if message.role == 'system' %}{{ ${JSON.stringify(systemOpening)} }}{% endif %}` +
    `{% if message.role == 'assistant' %}{{ ${JSON.stringify(replyOpening)} }}{% endif %}` +
    "{{ message.content + '<|im_end|>\\n' }}{% endfor %}" +
    `{% if add_generation_prompt %}{{ ${JSON.stringify(`<|im_start|>assistant\n${replyOpening}`)} }}{% endif %}`
  );
}

export const CHAT_ML = chatMl();

/** Best first: the order of fallback. */
export const CATALOG: readonly CatalogEntry[] = [
  {
    name: "SmolLM3-3B",
    published: { repo: "ggml-org/SmolLM3-3B-GGUF", file: "SmolLM3-Q4_K_M.gguf" },
    repo: "HuggingFaceTB/SmolLM3-3B",
    // llama.cpp repacks Q4_0 for the processor's vector instructions.
    matrices: "Q4_0",
    pre: "smaug-bpe",
    template: chatMl("Reasoning Mode: /no_think\n\n", "<think>\n\n</think>\n"),
    memory: 3.5e9,
  },
  {
    name: "SmolLM2-360M-Instruct",
    published: { repo: "HuggingFaceTB/SmolLM2-360M-Instruct-GGUF", file: "smollm2-360m-instruct-q8_0.gguf" },
    repo: "HuggingFaceTB/SmolLM2-360M-Instruct",
    matrices: "Q8_0",
    pre: "smollm",
    template: CHAT_ML,
    memory: 1.2e9,
  },
  {
    name: "SmolLM2-135M-Instruct",
    repo: "HuggingFaceTB/SmolLM2-135M-Instruct",
    matrices: "Q8_0",
    pre: "smollm",
    template: CHAT_ML,
    memory: 0.6e9,
  },
];
