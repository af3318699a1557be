import type { LlamaContextSequence, Token } from "node-llama-cpp";

const SAMPLE = "The committee reads each draft, lists what is missing and votes on whether it is done. ".repeat(12);

/** Tokens a second, read and written, from a trial of two or three seconds on a slow machine. */
export async function measureSpeed(sequence: LlamaContextSequence): Promise<{ input: number; output: number }> {
  const tokens = sequence.model.tokenize(SAMPLE).slice(0, Math.min(160, sequence.contextSize / 2));
  const read = async (count: number): Promise<number> => {
    const batch = tokens.splice(0, count);
    const start = performance.now();
    await sequence.evaluateWithoutGeneratingNewTokens(batch);
    return rate(batch.length, start);
  };
  // The first pass pages the weights in.
  await read(1);
  let input = await read(12);
  if (input > 100) input = await read(tokens.length - 1);

  const start = performance.now();
  const written: Token[] = [];
  for await (const token of sequence.evaluate(tokens.slice(0, 1), { yieldEogToken: true })) {
    if (written.push(token) === 8 || performance.now() - start > 500) break;
  }
  const output = rate(written.length, start);
  await sequence.clearHistory();
  return { input, output };
}

function rate(count: number, start: number): number {
  return Number(((count * 1000) / (performance.now() - start)).toPrecision(3));
}
