const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

/** An item's number in one of Word's list formats, such as `lowerLetter` or `upperRoman`. */
export function ordinal(count: number, format = "decimal"): string {
  if (format === "none") return "";
  if (format === "decimalZero") return String(count).padStart(2, "0");
  if (!/^(lower|upper)(Letter|Roman)$/.test(format) || !(count >= 1 && count < 4000)) return String(count);
  const text = format.endsWith("Roman")
    ? roman(count)
    : String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
  return format.startsWith("upper") ? text.toUpperCase() : text;
}

function roman(count: number): string {
  const [letters, value] = ROMAN.find(([, each]) => each <= count) ?? ["", 0];
  return letters && letters + roman(count - value);
}
