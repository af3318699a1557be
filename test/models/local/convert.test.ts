import { expect, test } from "vitest";
import { interleaveHeads } from "../../../src/models/local/architecture.js";
import { quantize } from "../../../src/models/local/quantize.js";

const values = Float32Array.from({ length: 32 }, (_, index) => Math.sin(index * index) * 0.3);
const scaleOf = (block) => {
  const bits = block[0] | (block[1] << 8);
  return (bits >> 15 ? -1 : 1) * 2 ** (((bits >> 10) & 31) - 15) * (1 + (bits & 1023) / 1024);
};

test.each([
  ["Q8_0", 0.3 / 127, (block, index) => (block[2 + index] << 24) >> 24],
  ["Q4_0", 0.3 / 8, (block, index) => ((block[2 + (index % 16)] >> (index < 16 ? 0 : 4)) & 15) - 8],
])("%s keeps each value to within a step", (type, step, integerAt) => {
  const block = quantize(values, type);
  const errors = values.map((value, index) => Math.abs(value - integerAt(block, index) * scaleOf(block)));
  expect(Math.max(...errors)).toBeLessThan(step);
});

test("pairs the two halves of each head", () => {
  const rows = Float32Array.from({ length: 12 }, (_, row) => row);
  expect([...interleaveHeads(rows, 6, 1)]).toEqual([0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11]);
});
