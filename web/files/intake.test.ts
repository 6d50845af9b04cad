import assert from "node:assert/strict";
import { test } from "node:test";
import { zipOf } from "../../tests/browser/zip.js";
import { decodeFile } from "./decode.js";
import { MAX_FILE_BYTES, MAX_FILES, readPicked } from "./intake.js";
import { pathProblem } from "./paths.js";

/** Where an entry of the directory has these. */
const [CHECKSUM, SIZE] = [16, 24];

const readZip = (bytes: Uint8Array<ArrayBuffer>) => readPicked([{ path: "a.zip", blob: new Blob([bytes]) }]);

test("text is converted only where it is parsed, and always with a note", () => {
  const utf16 = Buffer.from("\uFEFFa = 1", "utf16le");
  const cases: [string, Buffer, string | undefined, RegExp | undefined][] = [
    ["main.tf", Buffer.from("\uFEFFa\r\n"), "\uFEFFa\r\n", undefined],
    ["terraform.tfstate", Buffer.from("\uFEFF{}"), "{}", /Byte order mark/],
    ["a.tfvars", utf16, "a = 1", /UTF-16/],
    ["a.tf.json", Buffer.from(utf16).swap16(), "a = 1", /UTF-16/],
    ["main.tf", Buffer.from("# caf\xe9", "latin1"), "# café", /Windows-1252/],
    ["cut.tf", utf16.subarray(0, -1), undefined, undefined],
    ["binary.tf", Buffer.from([0xe9, 0]), undefined, undefined],
    ["script.ps1", utf16, undefined, undefined],
  ];
  for (const [path, bytes, text, summary] of cases) {
    const { content, note } = decodeFile(path, bytes);
    assert.equal(content, text ?? bytes, path);
    assert.match(note?.summary ?? "", summary ?? /^$/, path);
  }
});

test("a path must stay inside the workspace and clash with nothing", () => {
  for (const path of ["", "/a", "a//b", "../a", "a/./b", "a/", "a\\b", "a\nb", "m", "m/x.tf", "m/x.tf/y"]) {
    assert.ok(pathProblem(path, ["m/x.tf"]), path);
  }
  for (const path of ["m.tf", "m/y.tf", "m/x.tfvars", "é 😀/.a"])
    assert.equal(pathProblem(path, ["m/x.tf"]), undefined);
});

test("a zip loses its wrapping folder and clutter, and what is left out is named", async () => {
  const zip = await zipOf({
    "p/main.tf": "a",
    "p\\m\\main.tf": "b",
    "__MACOSX/p/._main.tf": "",
    "p/.git/HEAD": "",
    "p/.gitignore": "",
    "p/../up.tf": "",
    "p/huge.tf": new Uint8Array(MAX_FILE_BYTES + 1),
  });
  const { files, skipped } = await readZip(zip);
  assert.deepEqual([...files.keys()], ["main.tf", "m/main.tf", ".gitignore"]);
  assert.deepEqual(skipped, ["`p/../up.tf` (not a usable path)", "`p/huge.tf` (over 4 MB)"]);
});

test("a zip that understates a size, is damaged or is cut short is refused", async () => {
  const zip = Buffer.from(await zipOf({ "main.tf": new Uint8Array(1 << 20) }));
  const directory = zip.lastIndexOf("PK\x01\x02");
  for (const field of [CHECKSUM, SIZE]) {
    const altered = Buffer.from(zip);
    altered.writeUInt32LE(10, directory + field);
    await assert.rejects(readZip(altered), /`main.tf` in this zip cannot be read/);
  }
  await assert.rejects(readZip(zip.subarray(0, directory)), /this zip cannot be read/);
});

test("a zip that says that it inflates too far is refused before anything is inflated", async () => {
  const zip = Buffer.from(await zipOf(Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`${n}.tf`, "a"]))));
  for (const { index } of zip.toString("latin1").matchAll(/PK\cA\cB/g)) {
    zip.writeUInt32LE(MAX_FILE_BYTES, index + SIZE);
    // Reading any entry would now fail in other words.
    zip.writeUInt32LE(0, index + CHECKSUM);
  }
  await assert.rejects(readZip(zip), /that makes 20 MB/);
});

test("a zip among other files is data", async () => {
  const picked = ["main.tf", "code.zip"].map((path) => ({ path, blob: new Blob(["x"]) }));
  const { files, whole } = await readPicked(picked);
  assert.deepEqual([[...files.keys()], whole], [["main.tf", "code.zip"], false]);
});

test("too many files are refused", async () => {
  const picked = Array.from({ length: MAX_FILES + 1 }, (_, i) => ({ path: `${i}.tf`, blob: new Blob([]) }));
  await assert.rejects(readPicked(picked), /at most 5,000 files/);
});
