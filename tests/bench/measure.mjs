// Runs the request on standard input `runs` times, each after an edit, and prints the median time and the wasm memory.
import { readFileSync } from "node:fs";
import { CATALOG, createGlue } from "../../wasm/pkg/glue.js";

const { files, args, runs } = JSON.parse(readFileSync(0, "utf8"));
const glue = createGlue();
const { memory } = glue.initSync({ module: readFileSync(new URL("../../wasm/lib/engine.wasm", import.meta.url)) });
const workspace = new glue.Workspace(CATALOG);
const megabytes = () => memory.buffer.byteLength / 2 ** 20;
const atStart = megabytes();

const times = [];
let ok = true;
for (let edit = 0; edit < runs; edit++) {
  const start = performance.now();
  ok &&= workspace.run({
    files: { ...files, "main.tf": `locals { e${edit} = "${edit}" }\n${files["main.tf"] ?? ""}` },
    args,
  }).ok;
  times.push(performance.now() - start);
}
const ms = times.toSorted((a, b) => a - b)[runs >> 1];
console.log(JSON.stringify({ ok, ms, memoryMb: megabytes(), grownMb: megabytes() - atStart }));
