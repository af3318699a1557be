import ms from "ms";
import { QuorateError } from "../errors.js";

/** The longest delay that a timer can hold. */
const LONGEST = 2 ** 31 - 1;

export function millisecondsOf(duration: string): number {
  if (!/^\d+(\.\d+)? ?(ms|s|m|h|d)$/.test(duration)) {
    throw new QuorateError("invalid_option", `“${duration}” is not a duration. Give a number and a unit, such as 10m.`);
  }
  return Math.min(ms(duration as ms.StringValue), LONGEST);
}
