// Bytes as letters and digits, 8 to 11. That is 3% longer than base64url, whose `-` and `_` Markdown reads as
// emphasis, mail wraps at, and linkifiers drop from the end of an address.

const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
export const BLOCK_BYTES = 8;
export const BLOCK_DIGITS = 11;

/** How many digits it takes to write this many bytes. */
export function digitsFor(bytes: number): number {
  return Math.ceil((bytes * BLOCK_DIGITS) / BLOCK_BYTES);
}

/** The last block may be short, and has no padding. The reader must know the length. */
export function toBase62(bytes: Uint8Array): string {
  const blocks: string[] = [];
  for (let at = 0; at < bytes.length; at += BLOCK_BYTES) {
    const block = bytes.subarray(at, at + BLOCK_BYTES);
    let number = block.reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
    let digits = "";
    for (let left = digitsFor(block.length); left > 0; left--, number /= 62n) {
      digits = DIGITS[Number(number % 62n)] + digits;
    }
    blocks.push(digits);
  }
  return blocks.join("");
}

/** Reads `length` bytes from the start of the text. Undefined if it does not spell that many. */
export function fromBase62(text: string, length: number): Uint8Array | undefined {
  if (text.length < digitsFor(length)) return undefined;
  const bytes = new Uint8Array(length);
  for (let at = 0; at < length; at += BLOCK_BYTES) {
    const size = Math.min(BLOCK_BYTES, length - at);
    let number = 0n;
    for (const character of text.slice(digitsFor(at), digitsFor(at + size))) {
      const digit = DIGITS.indexOf(character);
      if (digit < 0) return undefined;
      number = number * 62n + BigInt(digit);
    }
    for (let place = size - 1; place >= 0; place--, number >>= 8n) bytes[at + place] = Number(number & 0xffn);
    if (number) return undefined;
  }
  return bytes;
}
