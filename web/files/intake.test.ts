import assert from "node:assert/strict";
import { test } from "node:test";
import { zipOf } from "../../tests/browser/zip.js";
import { contentOf } from "../../wasm/js/content.js";
import { encodeLink, parseScenario, printScenario } from "../../wasm/js/scenario/index.js";
import { MAX_WORKSPACE_BYTES, MAX_WORKSPACE_FILES } from "../../wasm/js/scenario/scenario.js";
import { readPicked } from "./intake.js";
import { pathProblem } from "./paths.js";

/** Where an entry of the directory has these. */
const [CHECKSUM, SIZE] = [16, 24];

const readZip = (bytes: Uint8Array<ArrayBuffer>) => readPicked([{ path: "a.zip", blob: new Blob([bytes]) }]);

test("every file keeps its bytes, as text where they are UTF-8", () => {
  for (const text of ["\uFEFFa\r\n", "\uFEFF{}", "café"]) assert.equal(contentOf(Buffer.from(text)), text);
  for (const bytes of [Buffer.from("\uFEFFa = 1", "utf16le"), Buffer.from("# caf\xe9", "latin1")]) {
    assert.equal(contentOf(bytes), bytes);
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
    "p/terraform.tfstate": new Uint8Array(5 << 20),
  });
  const { files, leftOut } = await readZip(zip);
  assert.deepEqual([...files.keys()], ["main.tf", "m/main.tf", ".gitignore", "terraform.tfstate"]);
  assert.deepEqual(Object.keys(leftOut.files), ["p/../up.tf"]);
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

test("a file that does not fit is never inflated, and a schema among those is known by its start", async () => {
  const schema = `{"provider_schemas": {}${" ".repeat(MAX_WORKSPACE_BYTES)}}`;
  const zip = Buffer.from(await zipOf({ "big.bin": "a", "big.json": schema, "main.tf": "a" }));
  // Reading the first entry would now fail.
  zip.writeUInt32LE(MAX_WORKSPACE_BYTES, zip.indexOf("PK\x01\x02") + SIZE);
  const { files, leftOut } = await readZip(zip);
  assert.deepEqual([[...files.keys()], leftOut.schemas], [["main.tf"], ["big.json"]]);
  assert.match(leftOut.files["big.bin"] ?? "", /^It has 128 MB/);
});

const STORY = "-- main.tf --\n# first\n$ apply\n-- main.tf --\n# second\n";
const EXPORT = {
  "replay.sh": "",
  "files/main.tf": "# second\n",
  "files/terraform.tfstate": "{}",
  "steps/1/main.tf": "",
};
const LINKED = `[Open this in Planpad](<https://example.com/${encodeLink(parseScenario(STORY))}>)\n`;

async function storyIn(files: Record<string, string>) {
  const { scenario } = await readZip(await zipOf({ ...EXPORT, ...files }));
  return scenario && printScenario(scenario);
}

test("an export gives its scenario, or else that of its report's link, and then any edit to its files", async () => {
  assert.equal(await storyIn({ "report.md": "", "planpad.scenario": STORY }), STORY);
  assert.equal(await storyIn({ "report.md": LINKED }), STORY);
  assert.equal(
    await storyIn({ "report.md": LINKED, "files/main.tf": "# third\n" }),
    `${STORY}-- main.tf --\n# third\n`,
  );
  assert.equal(await storyIn({ "report.md": LINKED, "main.tf": "# a project of its own" }), undefined);
});

test("an export whose steps cannot be had gives its final files, and says why", async () => {
  const cases: Record<string, string>[] = [
    { "report.md": "Too large for a link." },
    { "planpad.scenario": "$ nonsense" },
  ];
  for (const parts of cases) {
    const { files, stepsProblem } = await readZip(await zipOf({ ...EXPORT, ...parts }));
    assert.deepEqual([...files.keys()], ["main.tf", "terraform.tfstate"]);
    assert.match(stepsProblem ?? "", /neither a scenario nor a link|Line 1/);
  }
});

test("a zip among other files is data", async () => {
  const picked = ["main.tf", "code.zip"].map((path) => ({ path, blob: new Blob(["x"]) }));
  const { files, whole } = await readPicked(picked);
  assert.deepEqual([[...files.keys()], whole], [["main.tf", "code.zip"], false]);
});

test("too many files are refused", async () => {
  const picked = Array.from({ length: MAX_WORKSPACE_FILES + 1 }, (_, i) => ({ path: `${i}.tf`, blob: new Blob([]) }));
  await assert.rejects(readPicked(picked), /at most 30,000 files/);
});
