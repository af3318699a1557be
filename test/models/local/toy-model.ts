const WIDTH = 288;
const HEADS = 9;
const SPECIAL = ["<|im_start|>", "<|im_end|>"];
/** Each character is followed by the next, so the model writes the line "Ab. Cd" for ever. After "z" it stops. */
const CHAINS = ["\nAb. Cd\n", "xyz", "#+~+"];

function vocabulary() {
  let spare = 0x100;
  const printable = (byte) => (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte !== 0xad);
  const bytes = Array.from({ length: 256 }, (_, byte) => String.fromCharCode(printable(byte) ? byte : spare++));
  return [...bytes, ...SPECIAL, "qq"];
}

function successors() {
  const next = new Map([["z".charCodeAt(0), 257]]);
  for (const chain of CHAINS) {
    for (let i = 1; i < chain.length; i++) next.set(chain.charCodeAt(i - 1), chain.charCodeAt(i));
  }
  return next;
}

function safetensors(tensors) {
  const header = { __metadata__: { format: "pt" } };
  let offset = 0;
  const bodies = tensors.map(([name, shape, valueAt]) => {
    const columns = shape.at(-1);
    const length = shape.reduce((a, b) => a * b);
    const values = Float32Array.from({ length }, (_, i) => valueAt(Math.floor(i / columns), i % columns));
    header[`model.${name}.weight`] = { dtype: "BF16", shape, data_offsets: [offset, offset + length * 2] };
    offset += length * 2;
    return Buffer.from(Uint16Array.from(new Uint32Array(values.buffer), (bits) => bits >>> 16).buffer);
  });
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...bodies]);
}

/** The repository of a one-layer model whose attention is random and whose feed-forward layer holds CHAINS. */
export function toyModel(repo, { type = "llama", sharded = false, context = 1024 } = {}) {
  const tokens = vocabulary();
  const next = successors();
  const identity = (row, column) => Number(row === column);
  const noise = (row, column) => Math.sin(row * 12.9898 + column * column * 78.233) / 50;
  // Left to chance, stray bytes would make text that is not UTF-8.
  const reluctance = (token) => (token >= 0x80 && token <= 0xff ? -0.125 : 0);
  const square = [WIDTH, WIDTH];
  const tensors = [
    ["embed_tokens", [tokens.length, WIDTH], identity],
    ["norm", [WIDTH], () => 1],
    ["layers.0.input_layernorm", [WIDTH], () => 1],
    ["layers.0.post_attention_layernorm", [WIDTH], () => 1],
    ["layers.0.self_attn.q_proj", square, noise],
    ["layers.0.self_attn.k_proj", [WIDTH / 3, WIDTH], noise],
    ["layers.0.self_attn.v_proj", [WIDTH / 3, WIDTH], noise],
    ["layers.0.self_attn.o_proj", square, (row, column) => noise(row, column) / 50],
    ["layers.0.mlp.gate_proj", square, identity],
    ["layers.0.mlp.up_proj", square, identity],
    ["layers.0.mlp.down_proj", square, (row, column) => (next.get(column) === row ? 1 : reluctance(row))],
  ];
  const files = {
    "config.json": JSON.stringify({
      model_type: type,
      tie_word_embeddings: true,
      hidden_size: WIDTH,
      intermediate_size: WIDTH,
      num_hidden_layers: 1,
      num_attention_heads: HEADS,
      num_key_value_heads: HEADS / 3,
      max_position_embeddings: context,
      rms_norm_eps: 1e-6,
      rope_theta: 10_000,
      vocab_size: tokens.length,
      bos_token_id: 256,
      eos_token_id: 257,
    }),
    "tokenizer.json": JSON.stringify({
      model: { vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), merges: [["q", "q"]] },
      added_tokens: SPECIAL.map((content, index) => ({ id: 256 + index, content, special: true })),
    }),
    ...(sharded
      ? {
          "model.safetensors.index.json": JSON.stringify({ weight_map: { a: "1.safetensors", b: "2.safetensors" } }),
          "1.safetensors": safetensors(tensors.slice(0, 5)),
          "2.safetensors": safetensors(tensors.slice(5)),
        }
      : { "model.safetensors": safetensors(tensors) }),
  };
  return Object.fromEntries(Object.entries(files).map(([name, body]) => [`${repo}/${name}`, Buffer.from(body)]));
}
