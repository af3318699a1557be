/** A piece of a prompt. `marked` is a breakpoint at its end. */
export interface Block {
  text: string;
  marked?: boolean;
}

/** A provider matches either at breakpoints alone, or the longest common prefix in steps. Both are in tokens. */
export interface CacheRule {
  least: number;
  step?: number;
}

export const tokensIn = (text: string) => Math.ceil(Buffer.byteLength(text) / 4);

function commonPrefix(a: string, b: string) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, length);
}

/**
 * A prompt cache that never expires. An entry can be read only once its request is answered, so requests of one
 * `wave`, such as a panel's, cannot read each other's, in whatever order they arrive.
 */
export function promptCache() {
  const entries: { prefix: string; wave: string }[] = [];
  return (blocks: Block[], { least, step }: CacheRule, wave: string) => {
    const upTo = (end: number) => blocks.slice(0, end).reduce((text, block) => text + block.text, "");
    const whole = upTo(blocks.length);
    const earlier = entries.filter((entry) => entry.wave !== wave).map(({ prefix }) => prefix);
    const stored = step ? [whole] : blocks.flatMap(({ marked }, index) => (marked ? upTo(index + 1) : []));
    const hits = step
      ? earlier.map((prefix) => Math.floor(tokensIn(commonPrefix(prefix, whole)) / step) * step)
      : stored.filter((prefix) => earlier.includes(prefix)).map(tokensIn);
    const read = Math.max(0, ...hits.filter((tokens) => tokens >= least));
    const longest = tokensIn(stored.at(-1) ?? "");
    entries.push(...stored.map((prefix) => ({ prefix, wave })));
    return { input: tokensIn(whole), read, written: step || longest < least ? 0 : longest - read };
  };
}
