import assert from "node:assert/strict";
import { test } from "node:test";
import { parseJson, printJson } from "./json.js";

test("only an integer that a number would round is a BigInt", () => {
  const text = '[9007199254740991,9007199254740993,-12345678901234567890,0.12345678901234567,1e21,"9007199254740993"]';
  const wanted = [
    2 ** 53 - 1,
    9007199254740993n,
    -12345678901234567890n,
    0.12345678901234566,
    1e21,
    "9007199254740993",
  ];
  assert.deepEqual(parseJson(text), wanted);
  assert.equal(parseJson("9007199254740993"), 9007199254740993n);
});

test("text goes out as it came in, whatever its strings hold", () => {
  const text = '{"__proto__":9007199254740993,"a\\":9007199254740993":["\\\\",9007199254740995,"x,9007199254740993"]}';
  assert.equal(printJson(parseJson(text)), text);
  assert.equal(printJson({ a: [1n] }, 2), '{\n  "a": [\n    1\n  ]\n}');
});

test("a large integer is no key", () => {
  assert.throws(() => parseJson("{ 9007199254740993: 1 }"), SyntaxError);
});

test("JSON.stringify gives a large integer as its digits, and does not throw", () => {
  const text = '{"a":[9007199254740993,1],"b":{"c":9007199254740995}}';
  assert.equal(JSON.stringify(parseJson(text)), '{"a":["9007199254740993",1],"b":{"c":"9007199254740995"}}');
  assert.equal(printJson(parseJson(text)), text);
  assert.equal(printJson(parseJson('{"a":9007199254740993,"toJSON":1}')), '{"a":9007199254740993,"toJSON":1}');
});
