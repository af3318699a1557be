import { constants, deflateRawSync, inflateRawSync } from "node:zlib";

const DEFLATED = 1;
const UTF16 = 2;
const COMPRESS_FROM = 512;
const LONE_SURROGATE = /\p{Surrogate}/u;

/** Any string as bytes: one byte of flags, then the text. UTF-8 cannot hold a lone surrogate, so that takes UTF-16. */
export function pack(text: string): Buffer {
  const wide = LONE_SURROGATE.test(text);
  const bytes = Buffer.from(text, wide ? "utf16le" : "utf8");
  const big = bytes.length >= COMPRESS_FROM;
  const flags = (big ? DEFLATED : 0) | (wide ? UTF16 : 0);
  return Buffer.concat([Buffer.of(flags), big ? deflateRawSync(bytes, { level: constants.Z_BEST_SPEED }) : bytes]);
}

export function unpack(packed: Buffer): string {
  const flags = packed.readUInt8(0);
  const body = packed.subarray(1);
  return (flags & DEFLATED ? inflateRawSync(body) : body).toString(flags & UTF16 ? "utf16le" : "utf8");
}

/** A key that holds no NUL and no lone surrogate, and differs whenever the texts do. */
export function storable(key: string): string {
  return JSON.stringify(key).slice(1, -1);
}
