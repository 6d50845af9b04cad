// Providers that the workspace declares, in `*.mock.hcl` files or as a printed schema.
import assert from "node:assert/strict";
import { test } from "node:test";
import { after, analyze, places, run } from "./engine.ts";

type Files = Record<string, string>;

const CLOUD = ".planpad/cloud.json";
const STACK = `resource "acme_stack" {
  attribute "id" {
    computed              = true
    use_state_for_unknown = true
    backend               = "stack-\${self.name}"
  }
  attribute "name" {
    required           = true
    forces_replacement = true
  }
  attribute "binary" {
    optional = true
    default  = "opentofu"
    allowed  = ["opentofu", "terraform"]
    read     = new == "" ? "opentofu" : new
  }
}`;
const STORY = { "acme.mock.hcl": STACK, "main.tf": 'resource "acme_stack" "a" {\n  name = "web"\n}' };

const mocked = (members: string, body: string): Files => ({
  "acme.mock.hcl": `resource "acme_thing" {\n${members}\n}`,
  "main.tf": `resource "acme_thing" "a" {\n${body}\n}`,
});
const rewritten = (files: Files, body: string) => ({ ...files, "main.tf": mocked("", body)["main.tf"] });
const attribute = (name: string, ...lines: string[]) => `attribute "${name}" {\n${lines.join("\n")}\n}\n`;
const block = (name: string, ...lines: string[]) => `block "${name}" {\n${lines.join("\n")}\n}\n`;
const ID = attribute("id", "computed = true", "use_state_for_unknown = true");
const stackIn = (binary: string) =>
  JSON.stringify({ version: 1, objects: { acme_stack: { "stack-web": { id: "stack-web", name: "web", binary } } } });
const stored = (files: Files) => JSON.parse(files["terraform.tfstate"]).resources[0].instances[0].attributes;

async function planned(files: Files) {
  const result = await run(files, "plan");
  assert.deepEqual(places(result), []);
  return { ...result.plan.resource_changes[0].change, drift: result.plan.resource_drift ?? [] };
}

test("a default is planned, and the backend fills in the id", async () => {
  const change = await planned(STORY);
  assert.deepEqual([change.after, change.after_unknown], [{ name: "web", binary: "opentofu" }, { id: true }]);
  assert.equal(stored(await after(STORY, "apply")).id, "stack-web");
  assert.equal((await analyze(STORY)).entries[0].trust, "declared");
});

test('a backend value of "" is no drift, and "terraform" is', async () => {
  const applied = await after(STORY, "apply");
  const empty = await planned({ ...applied, [CLOUD]: stackIn("") });
  assert.deepEqual([empty.actions, empty.drift], [["no-op"], []]);
  const other = await planned({ ...applied, [CLOUD]: stackIn("terraform") });
  assert.deepEqual([other.actions, other.before.binary, other.after.binary], [["update"], "terraform", "opentofu"]);
  assert.equal(other.drift[0].change.after.binary, "terraform");
});

test("import reads the backend's value", async () => {
  for (const [held, read] of [
    ["terraform", "terraform"],
    ["", "opentofu"],
  ]) {
    const imported = await after({ ...STORY, [CLOUD]: stackIn(held) }, "import", "acme_stack.a", "stack-web");
    assert.equal(stored(imported).binary, read);
  }
});

test("arguments are checked against the declaration", async () => {
  const files = {
    ...STORY,
    "main.tf": 'resource "acme_stack" "a" {\n  name = "web"\n  binary = "other"\n  id = "x"\n}',
  };
  assert.deepEqual(places(await run(files, "validate")), [
    "3 Invalid Attribute Value Match",
    "4 Invalid Configuration for Read-Only Attribute",
  ]);
  const untold = await run({ ...STORY, "main.tf": 'resource "acme_stack" "a" {\n  name = null\n}' }, "validate");
  assert.deepEqual(places(untold), ["2 Missing Configuration for Required Attribute"]);
});

const INNER =
  attribute("key", "required = true", "forces_replacement = true") +
  attribute("size", "type = number", "optional = true", "default = 1") +
  attribute("token", "computed = true", "use_state_for_unknown = true", 'backend = "for-${self.key}"');
const SHAPES: [declared: string, written: (key: string) => string, path: unknown[]][] = [
  [block("x", "nesting = single", INNER), (key) => `x { key = "${key}" }`, ["x", "key"]],
  [block("x", "nesting = group", INNER), (key) => `x { key = "${key}" }`, ["x", "key"]],
  [block("x", "nesting = list", INNER), (key) => `x { key = "${key}" }`, ["x", 0, "key"]],
  [block("x", "nesting = set", INNER), (key) => `x { key = "${key}" }`, ["x"]],
  [block("x", "nesting = map", INNER), (key) => `x "m" { key = "${key}" }`, ["x", "m", "key"]],
  [attribute("x", "optional = true", INNER), (key) => `x = { key = "${key}" }`, ["x", "key"]],
  [attribute("x", "optional = true", "nesting = list", INNER), (key) => `x = [{ key = "${key}" }]`, ["x", 0, "key"]],
  [attribute("x", "optional = true", "nesting = set", INNER), (key) => `x = [{ key = "${key}" }]`, ["x"]],
  [
    attribute("x", "optional = true", "nesting = map", INNER),
    (key) => `x = { m = { key = "${key}" } }`,
    ["x", "m", "key"],
  ],
];

for (const [declared, written, path] of SHAPES) {
  test(`defaults, backend values and replacement work inside ${declared.split('\nattribute "key')[0].replace(/\s+/g, " ")}`, async () => {
    const applied = await after(mocked(ID + declared, written("a")), "apply");
    assert.match(JSON.stringify(stored(applied).x), /{"key":"a","size":1,"token":"for-a"}/);
    assert.deepEqual((await planned(applied)).actions, ["no-op"]);
    const changed = await planned(rewritten(applied, written("b")));
    assert.deepEqual([changed.actions, changed.replace_paths], [["delete", "create"], [path]]);
  });
}

test("replacement and suppression can depend on the values", async () => {
  const members =
    attribute("size", "type = number", "required = true", "forces_replacement = new < old") +
    attribute("zone", "optional = true", "suppress_diff = lower(old) == lower(new)");
  const applied = await after(mocked(ID + members, 'size = 2\nzone = "EU"'), "apply");
  for (const [body, actions] of [
    ['size = 2\nzone = "eu"', ["no-op"]],
    ['size = 3\nzone = "eu"', ["update"]],
    ["size = 2", ["update"]],
    ['size = 1\nzone = "EU"', ["delete", "create"]],
  ] as const) {
    assert.deepEqual((await planned(rewritten(applied, body))).actions, actions, body);
  }
});

test("an update makes computed attributes unknown in the framework, and not in the legacy SDK", async () => {
  const members =
    attribute("note", "optional = true") + attribute("etag", "computed = true", "backend = md5(self.note)");
  for (const [start, isUnknown] of [
    [ID, true],
    ["legacy_sdk = true\n", undefined],
  ] as const) {
    const applied = await after(mocked(start + members, 'note = "a"'), "apply");
    const changed = rewritten(applied, 'note = "b"');
    assert.equal((await planned(changed)).after_unknown.etag, isUnknown);
    assert.equal(stored(await after(changed, "apply")).id, stored(applied).id);
  }
});

test("a backend that rewrites a value is an error in the framework, and a lasting diff in the legacy SDK", async () => {
  const members = attribute("name", "required = true", "read = lower(new)");
  const strict = await run(mocked(ID + members, 'name = "Web"'), "apply");
  assert.deepEqual(
    strict.diagnostics.map(({ summary }) => summary),
    ["Provider produced inconsistent result after apply"],
  );
  const change = await planned(await after(mocked(`legacy_sdk = true\n${members}`, 'name = "Web"'), "apply"));
  assert.deepEqual([change.actions, change.before.name, change.after.name], [["update"], "web", "Web"]);
});

test("the legacy SDK cannot tell null from empty", async () => {
  const members = attribute("tags", "type = map(string)", "optional = true");
  for (const [start, actions] of [
    [ID, ["update"]],
    ["legacy_sdk = true\n", ["no-op"]],
  ] as const) {
    const applied = await after(mocked(start + members, ""), "apply");
    assert.deepEqual((await planned(rewritten(applied, "tags = {}"))).actions, actions);
  }
});

test("a write-only value reaches the backend and never the state, and a sensitive one is hidden", async () => {
  const members =
    attribute("password", "required = true", "write_only = true") +
    attribute("digest", "computed = true", "backend = length(self.password)") +
    attribute("key", "optional = true", "sensitive = true");
  const files = mocked(ID + members, 'password = "hunter2"\nkey = "swordfish"');
  assert.doesNotMatch((await run(files, "plan")).text, /hunter2|swordfish/);
  const applied = await after(files, "apply");
  assert.deepEqual([stored(applied).password, stored(applied).digest], [null, "7"]);
  assert.doesNotMatch(applied["terraform.tfstate"] + applied[CLOUD], /hunter2/);
});

test("a data source answers from its backend, the provider block and the cloud file", async () => {
  const files = {
    "acme.mock.hcl": `provider "acme" {\n${attribute("host", "required = true")}}\ndata "acme_user" {\n${
      attribute("name", "required = true") +
      attribute("email", "computed = true", 'backend = "${self.name}@${provider.host}"')
    }}`,
    "main.tf":
      'provider "acme" { host = "a.test" }\ndata "acme_user" "me" { name = "kim" }\noutput "o" { value = data.acme_user.me.email }',
  };
  const read = async (files: Files) => (await run(files, "plan")).plan.output_changes.o.after;
  assert.equal(await read(files), "kim@a.test");
  const data = { "data.acme_user.me": { email: "set" } };
  assert.equal(await read({ ...files, [CLOUD]: JSON.stringify({ version: 1, data }) }), "set");
});

test("a declared type joins those of a provider that is built in", async () => {
  const files = {
    "more.mock.hcl": `resource "aws_novelty" {\n${ID}}`,
    "main.tf": 'resource "aws_novelty" "a" {}\nresource "aws_vpc" "b" {}',
  };
  assert.deepEqual(
    (await analyze(files)).entries.map(({ trust }) => trust),
    ["declared", "checked"],
  );
});

for (const [members, expected] of [
  [attribute("a"), "2 Invalid mock declaration"],
  [attribute("a", "required = true", "computed = true"), "3 Invalid mock declaration"],
  [attribute("a", "optional = true", "type = strng"), "4 Invalid type specification"],
  [attribute("a", "optional = true", "force_new = true"), "4 Unsupported argument"],
  [attribute("a", "optional = true", "type = number", 'default = "x"'), "5 Unsuitable value type"],
  [attribute("a", "optional = true", "suppress_diff = olde == new"), "4 Unknown variable"],
  [attribute("a", "optional = true", "suppress_diff = [old]"), "4 Unsuitable value type"],
  [attribute("a", "computed = true", "backend = self.b"), "4 Unsupported attribute"],
  [attribute("a", "optional = true", "type = object({ b = optional(number, 1) })"), "4 Invalid mock declaration"],
  [attribute("count", "optional = true"), "2 Invalid mock declaration"],
  [block("a", "nesting = tree"), "3 Invalid mock declaration"],
  [block("a", "min_items = -1"), "3 Invalid mock declaration"],
  [`legacy_sdk = true\n${block("a", "nesting = map")}`, "4 Invalid mock declaration"],
  [ID + ID, "6 Duplicate name in a mock"],
]) {
  test(`a bad declaration has one error, in its own file: ${members.replace(/\s+/g, " ")}`, async () => {
    const result = await run({ ...mocked(members, ""), "a.tf": "" }, "plan");
    assert.deepEqual([places(result), result.diagnostics[0].range?.filename], [[expected], "acme.mock.hcl"]);
  });
}

test("a formula that fails names its place", async () => {
  const members = attribute("n", "optional = true") + attribute("m", "computed = true", "backend = self.n + 1");
  const { diagnostics } = await run(mocked(members, 'n = "x"'), "apply");
  assert.match(diagnostics[0].detail, /^`backend` at acme\.mock\.hcl:7 failed/);
});

const PRINTED = JSON.stringify({
  format_version: "1.0",
  provider_schemas: {
    "registry.opentofu.org/hashicorp/random": {},
    "registry.opentofu.org/someone/acme": {
      resource_schemas: {
        acme_thing: {
          version: 0,
          block: {
            attributes: {
              id: { type: "string", computed: true },
              rules: {
                nested_type: { nesting_mode: "map", attributes: { port: { type: "number", required: true } } },
                optional: true,
              },
            },
            block_types: { one: { nesting_mode: "list", max_items: 1, block: {} } },
          },
        },
      },
    },
  },
});

test("a printed schema checks and plans its types, under any file name", async () => {
  const files = {
    "out/x.json": PRINTED,
    "main.tf": 'resource "acme_thing" "a" {\n  rules = { web = { port = "80" } }\n}',
  };
  assert.deepEqual((await planned(files)).after.rules, { web: { port: 80 } });
  const { entries, advice } = await analyze(files);
  assert.deepEqual([entries[0].trust, advice.map(({ summary }) => summary)], ["schema-only", ["Schema is not used"]]);
  assert.deepEqual((await planned(await after(files, "apply"))).actions, ["no-op"]);
  assert.deepEqual(places(await run(rewritten(files, "one {}\none {}"), "plan")), ["3 Too many one blocks"]);
});

test("a damaged printed schema is an error in its file", async () => {
  for (const text of [PRINTED.slice(0, -9), PRINTED.replace('"number"', '"float"')]) {
    const { diagnostics } = await run({ "x.json": text, "main.tf": "" }, "validate");
    assert.deepEqual([diagnostics[0].summary, diagnostics[0].range?.filename], ["Invalid provider schema", "x.json"]);
  }
});
