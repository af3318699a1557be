import { encodedBytes, TENSOR_TYPES, type TensorType } from "./quantize.js";

const VALUE_TYPES = { u32: 4, i32: 5, f32: 6, bool: 7, string: 8 } as const;
const ARRAY = 9;
const VERSION = 3;
const ALIGNMENT = 32;

type Scalar = string | number | boolean;
export type GgufMetadata = Record<string, [type: keyof typeof VALUE_TYPES, value: Scalar | Scalar[]]>;

export interface GgufTensor {
  name: string;
  /** Rows first, as in PyTorch. */
  shape: number[];
  type: TensorType;
}

/** The header of a GGUF file, and the place in the file of each tensor, so that they can be written in any order. */
export function layOutGguf<T extends GgufTensor>(
  metadata: GgufMetadata,
  tensors: T[],
): { header: Buffer; placed: (T & { position: number })[] } {
  const entries = Object.entries(metadata);
  const parts: Buffer[] = [Buffer.from("GGUF"), u32(VERSION), u64(tensors.length), u64(entries.length)];
  for (const [key, [type, value]] of entries) {
    parts.push(text(key));
    if (Array.isArray(value)) parts.push(u32(ARRAY), u32(VALUE_TYPES[type]), u64(value.length));
    else parts.push(u32(VALUE_TYPES[type]));
    for (const item of [value].flat()) parts.push(encode(type, item));
  }
  let end = 0;
  const located = tensors.map((tensor) => {
    const { name, shape, type } = tensor;
    const offset = end;
    parts.push(text(name), u32(shape.length), ...shape.toReversed().map(u64), u32(TENSOR_TYPES[type].id), u64(offset));
    const values = shape.reduce((product, size) => product * size);
    end = align(offset + encodedBytes(type, values));
    return { tensor, offset };
  });
  const header = Buffer.concat(parts);
  const start = align(header.length);
  return { header, placed: located.map(({ tensor, offset }) => ({ ...tensor, position: start + offset })) };
}

function align(offset: number): number {
  return Math.ceil(offset / ALIGNMENT) * ALIGNMENT;
}

function encode(type: keyof typeof VALUE_TYPES, value: Scalar): Buffer {
  if (type === "string") return text(String(value));
  if (type === "bool") return Buffer.from([Number(value)]);
  if (type === "f32") return Buffer.from(Float32Array.of(Number(value)).buffer);
  return u32(Number(value));
}

function u32(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeUInt32LE(value >>> 0);
  return bytes;
}

function u64(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeBigUInt64LE(BigInt(value));
  return bytes;
}

function text(value: string): Buffer {
  return Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
}
