/** The ggml tensor types that are written: their id, the id of a file made mostly of them, and bytes per 32 values. */
export const TENSOR_TYPES = {
  F32: { id: 0, fileType: 0, blockBytes: 128 },
  Q4_0: { id: 2, fileType: 2, blockBytes: 18 },
  Q8_0: { id: 8, fileType: 7, blockBytes: 34 },
} as const;

export type TensorType = keyof typeof TENSOR_TYPES;

const BLOCK = 32;

export function encodedBytes(type: TensorType, values: number): number {
  return (values / BLOCK) * TENSOR_TYPES[type].blockBytes;
}

/** Encodes values, a multiple of 32, as ggml blocks: a half-precision scale, then the scaled integers. */
export function quantize(values: Float32Array, type: TensorType): Uint8Array {
  if (type === "F32") return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  const out = new Uint8Array(encodedBytes(type, values.length));
  const { blockBytes } = TENSOR_TYPES[type];
  const narrow = type === "Q4_0";
  for (let from = 0, to = 0; from < values.length; from += BLOCK, to += blockBytes) {
    const peak = peakOf(values, from);
    const scale = narrow ? peak / -8 : Math.abs(peak) / 127;
    const inverse = scale ? 1 / scale : 0;
    const half = toHalf(scale);
    out[to] = half & 0xff;
    out[to + 1] = half >> 8;
    if (narrow) {
      for (let i = 0; i < 16; i++) {
        const low = Math.min(15, ((values[from + i] as number) * inverse + 8.5) | 0);
        const high = Math.min(15, ((values[from + i + 16] as number) * inverse + 8.5) | 0);
        out[to + 2 + i] = low | (high << 4);
      }
    } else {
      for (let i = 0; i < BLOCK; i++) out[to + 2 + i] = (((values[from + i] as number) * inverse + 128.5) | 0) - 128;
    }
  }
  return out;
}

/** The value of a block that is furthest from zero, with its sign. */
function peakOf(values: Float32Array, from: number): number {
  let peak = 0;
  let size = 0;
  for (let i = from; i < from + BLOCK; i++) {
    const value = values[i] as number;
    if (Math.abs(value) > size) {
      size = Math.abs(value);
      peak = value;
    }
  }
  return peak;
}

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

/** The bits of the nearest half-precision number. Node 20 has no Float16Array. */
function toHalf(value: number): number {
  const sign = value < 0 ? 0x8000 : 0;
  const size = Math.min(Math.abs(value), 65504);
  if (size < 2 ** -14) return sign | Math.round(size * 2 ** 24);
  single[0] = size;
  return sign | ((((singleBits[0] as number) + 0x1000) >>> 13) - (112 << 10));
}
