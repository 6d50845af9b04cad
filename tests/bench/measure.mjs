// Runs the request on standard input `runs` times, each after an edit, and prints the median time and the wasm memory.
import { readFileSync } from "node:fs";
import { bind } from "../../wasm/js/binding.ts";
import { pack } from "../../wasm/js/request.ts";
import { CATALOG, createGlue } from "../../wasm/pkg/glue.js";

const { files, args, runs } = JSON.parse(readFileSync(0, "utf8"));
const glue = createGlue();
const { memory } = glue.initSync({ module: readFileSync(new URL("../../wasm/lib/engine.wasm", import.meta.url)) });
const workspace = bind(new glue.Workspace(CATALOG));
const megabytes = () => memory.buffer.byteLength / 2 ** 20;
const atStart = megabytes();

const times = [];
let ok = true;
for (let edit = 0; edit < runs; edit++) {
  const start = performance.now();
  const edited = { ...files, "main.tf": `locals { e${edit} = "${edit}" }\n${files["main.tf"] ?? ""}` };
  ok &&= workspace.run(pack({ files: edited, args })).response.ok;
  times.push(performance.now() - start);
}
const ms = times.toSorted((a, b) => a - b)[runs >> 1];
console.log(JSON.stringify({ ok, ms, memoryMb: megabytes(), grownMb: megabytes() - atStart }));
