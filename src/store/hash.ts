import { createHash } from "node:crypto";

/** The name under which a text is stored: 120 bits of its SHA-256. */
export function hash(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("base64url").slice(0, 20);
}
