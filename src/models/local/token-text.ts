import type { LlamaModel, Token } from "node-llama-cpp";

/** Byte-level vocabularies spell these bytes, in order, with the characters from U+0100 on. */
const UNPRINTABLE = Array.from({ length: 256 }, (_, byte) => byte).filter(
  (byte) => byte <= 0x20 || (byte >= 0x7f && byte <= 0xa0) || byte === 0xad,
);

/**
 * The exact text of tokens. For byte-level vocabularies llama.cpp may drop a space before punctuation, which
 * would turn "use .NET" into "use.NET", so those are read here.
 */
export function textOf(model: LlamaModel, tokens: readonly Token[]): string {
  const vocabulary = model.fileInfo.metadata.tokenizer.ggml;
  if (vocabulary.model !== "gpt2") return model.detokenize(tokens, true);
  const bytes = tokens.flatMap((token) => {
    const spelling = vocabulary.tokens[token] ?? "";
    if (!model.getTokenAttributes(token).normal) return [...Buffer.from(spelling)];
    return [...spelling].map((letter) => UNPRINTABLE[letter.charCodeAt(0) - 0x100] ?? letter.charCodeAt(0));
  });
  return Buffer.from(bytes).toString("utf8");
}
