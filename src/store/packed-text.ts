import { constants, deflateRawSync, inflateRawSync } from "node:zlib";

const DEFLATED = 1;
const UTF16 = 2;
const BASED = 4;
const COMPRESS_FROM = 512;
const LONE_SURROGATE = /\p{Surrogate}/u;

/** A blob of the same run, which serves as the dictionary of texts that resemble it. */
export interface Base {
  name: string;
  text: string;
}

/**
 * Any string as bytes: one byte of flags, the base's name (after its length) if there is one, then the text. UTF-8
 * cannot hold a lone surrogate, so that takes UTF-16.
 */
export function pack(text: string, base?: Base): Buffer {
  const wide = LONE_SURROGATE.test(text);
  const bytes = Buffer.from(text, wide ? "utf16le" : "utf8");
  const flags = wide ? UTF16 : 0;
  if (bytes.length < COMPRESS_FROM) return Buffer.concat([Buffer.of(flags), bytes]);
  const deflated = deflateRawSync(bytes, { level: constants.Z_BEST_SPEED, dictionary: base && Buffer.from(base.text) });
  if (!base) return Buffer.concat([Buffer.of(flags | DEFLATED), deflated]);
  const name = Buffer.from(base.name);
  return Buffer.concat([Buffer.of(flags | DEFLATED | BASED, name.length), name, deflated]);
}

/** The name of the blob whose text `unpack` needs, if it needs one. */
export function baseOf(packed: Buffer): string | undefined {
  return packed.readUInt8(0) & BASED ? packed.toString("utf8", 2, 2 + packed.readUInt8(1)) : undefined;
}

export function unpack(packed: Buffer, baseText?: string): string {
  const flags = packed.readUInt8(0);
  const body = packed.subarray(flags & BASED ? 2 + packed.readUInt8(1) : 1);
  const dictionary = baseText === undefined ? undefined : Buffer.from(baseText);
  return (flags & DEFLATED ? inflateRawSync(body, { dictionary }) : body).toString(flags & UTF16 ? "utf16le" : "utf8");
}

/** A key that holds no NUL and no lone surrogate, and differs whenever the texts do. */
export function storable(key: string): string {
  return JSON.stringify(key).slice(1, -1);
}
