// Files beside the root module's folder, which the command line gives under `../`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "./engine.js";

test("a module beside the root reads its own files", async () => {
  const value = '[templatefile("${path.module}/t", { a = 1 }), fileset(path.module, "t*"), fileset(".", "**")]';
  const files = {
    "main.tf": 'module "m" {\n  source = "../m"\n}\noutput "o" {\n  value = module.m.o\n}\n',
    "../m/main.tf": `output "o" {\n  value = ${value}\n}\n`,
    "../m/t": "a is ${a}",
  };
  const { plan } = await run(files, "plan");
  assert.deepEqual(plan.output_changes.o.after, ["a is 1", ["t"], ["main.tf"]]);
});
