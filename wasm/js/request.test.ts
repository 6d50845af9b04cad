import assert from "node:assert/strict";
import { test } from "node:test";
import { pack } from "./request.js";

const sound = { files: {}, args: ["plan"] };

test("a malformed request is refused by the name of its field", () => {
  for (const [name, wrong] of [
    ["files", undefined],
    ["files", null],
    ["args", "plan"],
    ["args", ["plan", 1]],
    ["dialect", 1],
    ["now", new Date()],
    ["seed", "1"],
    ["env", { TF_VAR_a: 1 }],
    ["env", "TF_VAR_a=1"],
  ]) {
    assert.throws(() => pack({ ...sound, [name]: wrong }), { name: "TypeError", message: new RegExp(`\`${name}\``) });
  }
  assert.throws(() => pack({ ...sound, files: { "a.tf": [1] } }), /a file must be a string or a Uint8Array/);
});

test("the caller's later changes do not reach it", () => {
  const request = { files: { a: Uint8Array.of(1) }, args: ["plan"], env: { A: "1" } };
  const { files, command } = pack(request);
  request.files.a[0] = 2;
  request.args.push("-destroy");
  request.env.A = "2";
  assert.deepEqual([files.get("a"), command.args, command.env], [Uint8Array.of(1), ["plan"], ["A", "1"]]);
});

test("half of a surrogate pair in a name on the disk is replaced, and text that looks like one is kept", () => {
  const { command } = pack({ ...sound, disk: { unread: ["a\ud800", "\\ud800", "\u{1f600}"] } });
  assert.deepEqual(JSON.parse(command.disk).unread, ["a\ufffd", "\\ud800", "\u{1f600}"]);
});
