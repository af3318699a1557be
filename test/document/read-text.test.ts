import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { decode, encode, readText } from "../../src/document/decode.js";
import { scratch } from "../support/scratch.js";

const TEXT = "# Café\r\n\r\nIt costs €5 – “cheap”.";
const wide = (text: string) => Buffer.from(text, "utf16le");

it.each([
  ["utf-8", TEXT, Buffer.from(TEXT)],
  ["utf-8", `\ufeff${TEXT}`, Buffer.from(`\ufeff${TEXT}`)],
  ["utf-16le", `\ufeff${TEXT}`, wide(`\ufeff${TEXT}`)],
  ["utf-16be", `\ufeff${TEXT}`, wide(`\ufeff${TEXT}`).swap16()],
  ["utf-16le", TEXT, wide(TEXT)],
  ["utf-16be", TEXT, wide(TEXT).swap16()],
  ["utf-16le", "# 问题\n\n一个产品的说明。\n", wide("# 问题\n\n一个产品的说明。\n")],
  ["windows-1252", "Café €5 “a” \x81", Buffer.from("Caf\xe9 \x805 \x93a\x94 \x81", "latin1")],
])("reads %s %j, and writes the same bytes", (encoding, text, bytes) => {
  expect(decode(bytes, "a")).toEqual({ text, encoding });
  expect(encode(text, encoding)).toEqual(bytes);
});

it("gives back the bytes of anything that it reads", () => {
  const printable = fc.uint8Array({ min: 32, maxLength: 60 });
  fc.assert(
    fc.property(printable, (bytes) => {
      const { text, encoding } = decode(bytes, "a");
      expect(encode(text, encoding)).toEqual(Buffer.from(bytes));
    }),
    { seed: 1 },
  );
});

it("writes UTF-8 when Windows-1252 cannot hold the text", () => {
  expect(encode("é ≥ 5?", "windows-1252")).toEqual(Buffer.from("é ≥ 5?"));
});

it("counts its limit in UTF-8, whatever the encoding", () => {
  const folder = scratch({ wide: wide("x".repeat(100)), narrow: "x".repeat(101) });
  expect(readText(join(folder, "wide"), 100).text).toHaveLength(100);
  expect(() => readText(join(folder, "narrow"), 100)).toThrow(expect.objectContaining({ code: "limit_exceeded" }));
});
