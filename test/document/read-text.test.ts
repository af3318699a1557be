import { join } from "node:path";
import fc from "fast-check";
import { expect, it, vi } from "vitest";
import { decode, encode, readText } from "../../src/document/decode.js";
import { scratch } from "../support/scratch.js";

const TEXT = "# Café\r\n\r\nIt costs €5 – “cheap”.";
const wide = (text: string) => Buffer.from(text, "utf16le");

it.each([
  ["utf-8", TEXT, Buffer.from(TEXT)],
  ["utf-8", `\ufeff${TEXT}`, Buffer.from(`\ufeff${TEXT}`)],
  ["utf-16le", `\ufeff${TEXT}`, wide(`\ufeff${TEXT}`)],
  ["utf-16be", `\ufeff${TEXT}`, wide(`\ufeff${TEXT}`).swap16()],
  ["utf-8", "The plan is to ring the patient in the evening at the café.", undefined],
])("reads %s %j without a warning, and writes the same bytes", (encoding, text, bytes = Buffer.from(text)) => {
  const warn = vi.fn();
  expect(decode(bytes, "a", warn)).toEqual({ text, encoding });
  expect(encode(text, encoding, "a", warn)).toEqual(bytes);
  expect(warn).not.toHaveBeenCalled();
});

it("reads and writes Windows-1252, and says so each time", () => {
  const text = "The café costs €5, and the rest is “cheap”.";
  const bytes = Buffer.from("The caf\xe9 costs \x805, and the rest is \x93cheap\x94.", "latin1");
  const warn = vi.fn();
  expect(decode(bytes, "a", warn)).toEqual({ text, encoding: "windows-1252" });
  expect(encode(text, "windows-1252", "b", warn)).toEqual(bytes);
  expect(encode("é → 5", "windows-1252", "b", warn)).toEqual(Buffer.from("é → 5"));
  expect(warn.mock.calls.flat()).toEqual([
    expect.stringMatching(/^a .* read as windows-1252/),
    "b is written as windows-1252, like the input.",
    expect.stringMatching(/^b is written as UTF-8, because windows-1252/),
  ]);
});

it("names UTF-16 without a byte order mark as a cause", () => {
  expect(() => decode(wide(TEXT), "a")).toThrow(/UTF-16 without a byte order mark/);
});

it("gives back the bytes of any UTF-8 text", () => {
  const property = fc.property(fc.string({ unit: "grapheme" }), (given) => {
    const { text, encoding } = decode(Buffer.from(given), "a");
    expect(encode(text, encoding, "a", expect.unreachable)).toEqual(Buffer.from(given));
  });
  fc.assert(property, { seed: 1 });
});

it("counts its limit in UTF-8, whatever the encoding", () => {
  const folder = scratch({ wide: wide(`\ufeff${"x".repeat(97)}`), narrow: "x".repeat(101) });
  expect(readText(join(folder, "wide"), 100).text).toHaveLength(98);
  expect(() => readText(join(folder, "narrow"), 100)).toThrow(expect.objectContaining({ code: "limit_exceeded" }));
});
