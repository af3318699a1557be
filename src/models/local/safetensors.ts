import { z } from "zod";

const MAX_HEADER_BYTES = 16_000_000;
/** Enough to keep writes large, and few enough to keep memory flat and the event loop turning. */
const SLAB_VALUES = 1 << 21;

const entrySchema = z.object({
  dtype: z.literal("BF16"),
  shape: z.array(z.number()),
  data_offsets: z.tuple([z.number(), z.number()]),
});

/** Consecutive values of one tensor, from index `start`. They are overwritten by the next slab. */
export interface Slab {
  name: string;
  shape: number[];
  start: number;
  values: Float32Array;
}

/** Reads a bfloat16 safetensors file as it arrives. A slab's length is a multiple of `unitOf(name)`. */
export async function* readSafetensors(
  stream: AsyncGenerator<Uint8Array>,
  unitOf: (name: string) => number,
): AsyncGenerator<Slab> {
  const fill = fillerOf(stream);
  try {
    const headerBytes = Number((await fill(Buffer.alloc(8))).readBigUInt64LE());
    if (headerBytes > MAX_HEADER_BYTES) throw new Error("the weights are not a safetensors file");
    const header: Record<string, unknown> = JSON.parse((await fill(Buffer.alloc(headerBytes))).toString("utf8"));
    const tensors = Object.entries(header)
      .filter(([name]) => name !== "__metadata__")
      .map(([name, entry]) => ({ name, ...entrySchema.parse(entry) }))
      .sort((a, b) => a.data_offsets[0] - b.data_offsets[0]);
    for (const { name, shape, data_offsets: offsets } of tensors) {
      const count = (offsets[1] - offsets[0]) / 2;
      const step = Math.min(count, Math.ceil(SLAB_VALUES / unitOf(name)) * unitOf(name));
      const narrow = new Uint16Array(step);
      const wide = new Uint32Array(step);
      for (let start = 0; start < count; start += step) {
        const length = Math.min(step, count - start);
        await fill(Buffer.from(narrow.buffer, 0, length * 2));
        widen(narrow, wide);
        yield { name, shape, start, values: new Float32Array(wide.buffer, 0, length) };
      }
    }
  } finally {
    await stream.return(undefined);
  }
}

/** A bfloat16 is the upper half of a float32. */
function widen(narrow: Uint16Array, wide: Uint32Array): void {
  for (let i = 0; i < narrow.length; i++) wide[i] = (narrow[i] as number) << 16;
}

function fillerOf(stream: AsyncIterator<Uint8Array>): (target: Buffer) => Promise<Buffer> {
  let rest: Uint8Array = new Uint8Array();
  return async (target) => {
    for (let filled = 0; filled < target.length; ) {
      if (rest.length === 0) {
        const next = await stream.next();
        if (next.done) throw new Error("the weights end early");
        rest = next.value;
      }
      const piece = rest.subarray(0, target.length - filled);
      target.set(piece, filled);
      filled += piece.length;
      rest = rest.subarray(piece.length);
    }
    return target;
  };
}
