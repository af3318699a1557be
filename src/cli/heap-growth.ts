import { setFlagsFromString } from "node:v8";

/**
 * For commands that hold many runs at once. V8 lets its heap reach four times what is in use before it collects; this
 * makes it 1.3 times. It is a setting of the whole process, so the library leaves it alone.
 */
export function limitHeapGrowth(): void {
  setFlagsFromString("--heap-growing-percent=30");
}
