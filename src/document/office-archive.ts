import { Unzip, UnzipInflate } from "fflate";
import { LIMITS, tooLarge } from "./limits.js";

const CHUNK = 16 * 1024;

export function isXml(path: string): boolean {
  return /\.(xml|rels)$/i.test(path);
}

/** Counts what really comes out, since an archive can misstate its sizes. */
export function checkUnpackedSize(bytes: Uint8Array, name: string): void {
  let unpacked = 0;
  const archive = new Unzip((file) => {
    if (!isXml(file.name)) return;
    file.ondata = (error, data) => {
      if (error) throw error;
      unpacked += data.length;
    };
    file.start();
  });
  archive.register(UnzipInflate);
  for (let start = 0; start < bytes.length; start += CHUNK) {
    archive.push(bytes.subarray(start, start + CHUNK));
    if (unpacked > LIMITS.unpackedBytes) throw tooLarge(`Unpacked, ${name}`, LIMITS.unpackedBytes);
  }
}
