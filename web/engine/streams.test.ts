import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { interleave, separate } from "./streams.js";

test("any bytes come back as they were, wherever the code is said to end", () => {
  const byte = fc.oneof(fc.constantFrom(0x20, 0x28, 0x41, 0x80), fc.nat(255));
  const property = fc.property(fc.array(byte), fc.nat(12), (bytes, codeEnd) => {
    assert.deepEqual([...interleave(separate(Uint8Array.from(bytes), codeEnd))], bytes);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("operands are moved behind the opcodes", () => {
  const [localGet, load, constant] = [0x20, 0x28, 0x41];
  const separated = separate(Uint8Array.of(localGet, 7, load, 2, 8, constant, 0x81, 1, localGet, 9), 8);
  assert.deepEqual([...separated.subarray(24)], [localGet, load, 2, constant, 7, 0x81, 1, 8, localGet, 9]);
});
