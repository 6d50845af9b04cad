// Checksums against accidents, never against an attacker. Links hold them, so they never change.
import type { Result } from "../types.js";

const TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let sum = byte;
  for (let bit = 0; bit < 8; bit++) sum = sum & 1 ? 0xedb88320 ^ (sum >>> 1) : sum >>> 1;
  return sum;
});

/** The CRC-32 of zip and PNG. `earlier` is that of the bytes before these. */
export function crc32(bytes: Uint8Array, earlier = 0): number {
  let sum = ~earlier;
  // An iterator would take several times as long.
  for (let at = 0; at < bytes.length; at++) sum = (TABLE[(sum ^ (bytes[at] ?? 0)) & 0xff] ?? 0) ^ (sum >>> 8);
  return ~sum >>> 0;
}

/** A few characters that stand for whether a command succeeded, and for all that it wrote. */
export function digestOf({ ok, wrote }: Pick<Result, "ok" | "wrote">): string {
  const encoder = new TextEncoder();
  let sum = Number(ok);
  for (const path of Object.keys(wrote).sort()) {
    const content = wrote[path] ?? "\0";
    sum = crc32(encoder.encode(`\0${path}\0`), sum);
    sum = crc32(typeof content === "string" ? encoder.encode(content) : content, sum);
  }
  return sum.toString(36);
}
