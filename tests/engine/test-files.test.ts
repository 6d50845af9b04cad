// What the editor shows in a test file: wrong names, and the values that its runs give an expression.
import assert from "node:assert/strict";
import { test } from "node:test";
import { session } from "./engine.js";

const PATH = "tests/a.tftest.hcl";
const MODULE = `variable "name" {}
variable "token" {
  default   = "hunter2"
  sensitive = true
}
locals { loud = upper(var.name) }
resource "terraform_data" "a" { input = local.loud }
output "o" { value = terraform_data.a.output }
`;
const twoRuns = (assigned, asserted) => `variables { name = "ann" }
run "first" {}
run "second" {
  variables { name = ${assigned} }
  assert {
    condition     = ${asserted} != ""
    error_message = "No."
  }
}
`;
const request = (text, dialect, command = "plan") => ({
  files: { "main.tf": MODULE, [PATH]: text },
  args: [command],
  dialect,
});
const inFile = ({ diagnostics }) =>
  diagnostics
    .filter(({ range, severity }) => range?.filename === PATH && severity === "error")
    .map(({ code, range }) => `${range.start.line} ${code}`);

for (const dialect of ["opentofu", "terraform"] as const) {
  test(`a wrong name is underlined where \`test\` reports it, in ${dialect}`, async () => {
    const asserted = [
      "local.lod",
      "var.nam",
      "output.p",
      "terraform_data.b.id",
      "terraform_data.a.inptu",
      "module.m.a",
    ];
    const wrong = [
      ...[...asserted, "run.third.o", "uper(1)"].map((name) => twoRuns('"bo"', name)),
      ...["var.nothing", "run.frist.o", "local.loud"].map((name) => twoRuns(name, "var.name")),
    ];
    for (const text of wrong) {
      const [shown, ...others] = inFile(await session.analyze(request(text, dialect)));
      assert.deepEqual(others, [], text);
      assert.ok(inFile(await session.run(request(text, dialect, "test"))).includes(shown), `${shown} in ${text}`);
    }
    const right = [
      "output.o",
      "local.loud",
      "terraform_data.a.output",
      "try(local.loud.x, 1)",
      "[for a in [var.name] : a][0]",
    ];
    for (const text of right.map((name) => twoRuns("run.first.o", name))) {
      assert.deepEqual(inFile(await session.analyze(request(text, dialect))), [], text);
    }
  });

  test(`an expression has the values of its run, in ${dialect}`, async () => {
    const rows = async (text, word, reveal = false) => {
      await session.analyze(request(text, dialect));
      const question = { path: PATH, start: text.lastIndexOf(word), wish: { take: 5, reveal } };
      const { rows } = await session.ask(["inspect.at", question]);
      return rows.map(({ instance, value }) => `${instance} ${JSON.stringify(value)}`).join("\n");
    };
    const text = twoRuns('"${lower(run.first.o)}ie"', "terraform_data.a.output");
    assert.match(await rows(text, "output"), /^run\.second .*ANNIE/);
    assert.match(await rows(text, "lower"), /^run\.second .*ann/);
    assert.match(await rows(text, "ann"), /^run\.first [^\n]*ann[^\n]*$/);
    const secret = twoRuns('"bo"', "var.token");
    assert.doesNotMatch(await rows(secret, "token"), /hunter2/);
    assert.match(await rows(secret, "token", true), /hunter2/);
  });
}

test("a sensitive variable stays hidden in a `variables` block", async () => {
  const text = twoRuns("var.token", "var.name");
  await session.analyze(request(text, "opentofu"));
  const found = await session.ask(["inspect.at", { path: PATH, start: text.indexOf("token"), wish: { take: 5 } }]);
  assert.equal(found.rows[0].hides, true);
  assert.doesNotMatch(JSON.stringify(found), /hunter2/);
});
