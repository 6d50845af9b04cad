// `init` against stand-ins for the hosts: what it takes, what it pins, and that a failure changes nothing.
import assert from "node:assert/strict";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mock, test } from "node:test";
import { downloadModules } from "../../wasm/js/download/modules.js";
import { neededFiles } from "../../wasm/js/download/needed.js";
import { downloadPinned } from "../../wasm/js/download/pinned.js";
import { pinnedFiles } from "../../wasm/js/download/pins.js";
import { load } from "../../wasm/lib/index.js";
import { run, session, withWritten } from "./engine.js";
import { fakeHosts } from "./hosts.js";

const PINS = ".planpad/modules.json";
const net = (version) => ({
  "main.tf": `module "label" { source = "github.com/acme/labels//plain?ref=v2.0.0" }
    module "inner" { source = "./modules/inner" }
    output "about" { value = "${version} \${module.label.text} \${module.inner.text}" }`,
  "modules/inner/main.tf": 'output "text" { value = file("${path.module}/../../templates/a.txt") }',
  "modules/unused/main.tf": "",
  "templates/a.txt": "from-a-file",
  "examples/complete/main.tf": "",
  "README.md": "# Net",
});
const REPOSITORIES = {
  "acme/terraform-aws-net": Object.fromEntries(
    ["1.2.0", "1.10.0", "1.11.0-rc1", "2.0.0"].map((version) => [`v${version}`, net(version)]),
  ),
  "acme/labels": {
    "v2.0.0": { "plain/main.tf": 'output "text" { value = "label" }' },
    HEAD: { "main.tf": 'output "about" { value = "head" }' },
  },
};
const calling = (source, version?) => ({
  "main.tf": `module "m" {\n source = "${source}"\n ${version ? `version = "${version}"` : ""}\n}
    output "about" { value = module.m.about }`,
});
const NET = calling("acme/net/aws", "~> 1.2");
const init = (files, hosts, ...flags) => downloadModules(session, { files, args: ["init", ...flags] }, hosts);
const installed = async (files, hosts = fakeHosts(REPOSITORIES)) => withWritten(files, await init(files, hosts));
const about = async (files) => (await run(files, "plan")).plan.output_changes.about.after;

test("init takes the newest allowed version, its own modules, and only the files that they need", async () => {
  const result = await init(NET, fakeHosts(REPOSITORIES));
  assert.deepEqual([result.ok, result.incomplete], [true, undefined]);
  assert.deepEqual(Object.keys(result.wrote).sort(), [
    PINS,
    ".terraform/modules/m.label/plain/main.tf",
    ".terraform/modules/m/main.tf",
    ".terraform/modules/m/modules/inner/main.tf",
    ".terraform/modules/m/templates/a.txt",
    ".terraform/modules/modules.json",
  ]);
  assert.equal(await about(withWritten(NET, result)), "1.10.0 label from-a-file");
  assert.equal(await about(await installed(calling("acme/net/aws", "1.11.0-rc1"))), "1.11.0-rc1 label from-a-file");
  assert.equal(await about(await installed(calling("github.com/acme/labels"))), "head");
});

test("only init and get ask a host, and only while something is missing", async () => {
  const hosts = fakeHosts(REPOSITORIES);
  const engine = await load(hosts);
  for (const args of [["plan"], ["stub"], ["console", "init"], ["init", "-get=false"], ["init", "-help"]]) {
    await engine.run({ files: NET, args });
  }
  await engine.run({ files: calling("git::ssh://git@example.com/a.git"), args: ["init"] });
  assert.deepEqual(hosts.asked, []);
  const files = { "a/main.tf": `${NET["main.tf"]}\nresource "broken" {` };
  const got = withWritten(files, await engine.run({ files, args: ["-chdir=./a/", "get"] }));
  assert.ok("a/.terraform/modules/m/main.tf" in got && `a/${PINS}` in got);
  const count = hosts.asked.length;
  assert.deepEqual((await engine.run({ files: got, args: ["-chdir=a", "init"] })).wrote, {});
  assert.equal(hosts.asked.length, count);
});

test("a mirror is the only origin that is asked, with no credentials", async () => {
  const seen = new Set();
  const hosts = fakeHosts(REPOSITORIES);
  const fetch = (address, { credentials, headers }) => {
    seen.add(`${address.split("/").slice(0, 4).join("/")} ${credentials} ${headers}`);
    return hosts.fetch(address);
  };
  assert.ok((await (await load({ fetch, mirror: "https://mirror.test/m" })).run({ files: NET, args: ["init"] })).ok);
  assert.deepEqual([...seen], ["https://mirror.test/m omit undefined"]);
});

test("calls of one version share a copy, and a change of version replaces it", async () => {
  const both = (version) => ({
    "main.tf": calling("acme/net/aws", version)["main.tf"],
    "other.tf": 'module "n" {\n source = "acme/net/aws"\n version = "1.2.0"\n}\noutput "n" { value = module.n.about }',
  });
  const shared = await installed(both("1.2.0"));
  assert.equal(Object.keys(shared).filter((path) => path.endsWith("a.txt")).length, 1);
  const { plan } = await run(await installed({ ...shared, ...both("2.0.0") }), "plan");
  assert.deepEqual([plan.output_changes.about.after[0], plan.output_changes.n.after[0]], ["2", "1"]);

  const changed = await installed({ ...(await installed(NET)), ...calling("github.com/acme/labels") });
  assert.deepEqual([...pinnedFiles(changed)], [".terraform/modules/m/main.tf"]);
  assert.equal(Object.keys(changed).length, 4);
});

test("pins give the same files again, until -upgrade, and notice a moved tag", async () => {
  const older = { ...REPOSITORIES, "acme/terraform-aws-net": { "v1.2.0": net("1.2.0") } };
  const whole = await installed(NET, fakeHosts(older));
  const link = { ...NET, [PINS]: whole[PINS] };
  const hosts = fakeHosts(REPOSITORIES);
  assert.deepEqual(await installed(link, hosts), whole);
  assert.ok(hosts.asked.every((address) => address.startsWith("cdn.jsdelivr.net/")));
  const pinned = Object.entries(whole).filter(([path]) => pinnedFiles(whole).has(path));
  assert.deepEqual(await downloadPinned(PINS, whole[PINS], hosts), Object.fromEntries(pinned));
  assert.match(await about(withWritten(whole, await init(whole, hosts, "-upgrade"))), /^1\.10\.0/);

  const moved = await init(link, fakeHosts({ ...older, "acme/terraform-aws-net": { "v1.2.0": net("other") } }));
  assert.deepEqual([moved.ok, moved.wrote, moved.diagnostics[0].code], [false, {}, "ModuleDoesNotMatchPin"]);
  const climbing = await init({ ...NET, [PINS]: whole[PINS].replace('"main.tf"', '"../../../main.tf"') }, hosts);
  assert.deepEqual([climbing.wrote, climbing.diagnostics[0].code], [{}, "InvalidModulePins"]);
});

test("the first release of the pins' format is read", async () => {
  const pins = fs.readFileSync(new URL("../frozen/modules-1.json", import.meta.url), "utf8");
  assert.match(await about(await installed({ ...NET, [PINS]: pins })), /^1\.2\.0/);
});

test("when one route fails, the other is taken", async () => {
  for (const down of [/^api\.opentofu/, /^cdn\./, /structure=flat/]) {
    const hosts = fakeHosts(REPOSITORIES, (at, answer) => (down.test(at) ? new Response("", { status: 503 }) : answer));
    assert.match(await about(await installed(NET, hosts)), /^1\.10\.0/, String(down));
  }
});

test("a failure says what happened, and changes nothing", async () => {
  const broken = new ReadableStream({ pull: (controller) => controller.error(new Error("reset")) });
  const failures = [
    [() => new Response("", { status: 404 }), /404/],
    [() => new Response("", { status: 403 }), /refused it \(status 403\)/],
    [() => new Response("", { status: 429 }), /too many requests/],
    [() => Promise.reject(new TypeError("offline")), /could not be reached/],
    [() => new Response(broken.locked ? "" : broken), /cut off/],
    [() => new Response("output"), /cut off/],
    [() => new Response("#".repeat(5000)), /hash/],
    [() => new Response(new Uint8Array(21 << 20)), /larger/],
  ];
  for (const [answer, message] of failures) {
    // The last file of the last module, when all others have arrived.
    const hosts = fakeHosts(REPOSITORIES, (address, real) => (address.endsWith("plain/main.tf") ? answer() : real));
    const { ok, wrote, diagnostics, incomplete } = await init(NET, hosts);
    assert.deepEqual([ok, wrote, diagnostics[0].code, incomplete.length], [false, {}, "FailedToDownloadModule", 1]);
    assert.match(diagnostics[0].detail, /module\.m\.module\.label/);
    assert.match(diagnostics[0].detail, message);
  }
});

test("a silent host times out, and an abort rejects", async () => {
  mock.timers.enable({ apis: ["setTimeout"] });
  const silent = () => {
    setImmediate(() => mock.timers.tick(60_000));
    return new Promise(() => {});
  };
  const { wrote, diagnostics } = await init(NET, { fetch: silent }).finally(() => mock.timers.reset());
  assert.deepEqual(wrote, {});
  assert.match(diagnostics[0].detail, /timed out/);
  const controller = new AbortController();
  const onProgress = () => controller.abort(new Error("stop"));
  await assert.rejects(init(NET, { ...fakeHosts(REPOSITORIES), signal: controller.signal, onProgress }), /stop/);
});

test("a list with a path that climbs is refused", async () => {
  const repositories = { "acme/labels": { HEAD: { "main.tf": "", "../../../main.tf": "" } } };
  const { wrote, diagnostics } = await init(calling("github.com/acme/labels"), fakeHosts(repositories));
  assert.deepEqual(wrote, {});
  assert.match(diagnostics[0].detail, /path/);
});

test("a module that does not exist holds no other back", async () => {
  const files = { ...NET, "more.tf": 'module "gone" { source = "acme/gone/aws" }' };
  const result = await init(files, fakeHosts(REPOSITORIES));
  assert.deepEqual([result.ok, result.diagnostics.length, result.incomplete.length], [false, 1, 1]);
  assert.match(await about(withWritten(files, result)), /^1\.10\.0/);
  const unmet = await init(calling("acme/net/aws", "> 9"), fakeHosts(REPOSITORIES));
  assert.deepEqual([unmet.wrote, unmet.diagnostics[0].code], [{}, "UnresolvableModuleVersionConstraint"]);
  assert.match(unmet.diagnostics[0].detail, /newest is 2\.0\.0/);
});

test("a root needs its own files, its modules and what their text names", async () => {
  const repository = {
    "envs/dev/main.tf": 'module "a" { source = "../../modules/a" }\nlocals { b = fileset("../../site", "**") }',
    "envs/dev/small.tfvars": 'script = "boot.sh"',
    "envs/dev/boot.sh": "",
    "envs/dev/README.md": "",
    "modules/a/main.tf": 'locals { a = file("${path.module}/policies/${var.name}.json") }',
    "modules/a/policies/read.json": "",
    "site/css/main.css": "",
  };
  const others = ["envs/dev/diagram.png", "envs/dev/nested/main.tf", "envs/prod/main.tf", "modules/a/notes.txt"];
  const paths = [...Object.keys(repository), ...others];
  const read = async (wanted) => Object.fromEntries(wanted.map((path) => [path, repository[path]]));
  assert.deepEqual(await neededFiles({ ask: session.ask, paths, folder: "envs/dev", isRoot: true, read }), repository);
});

test("assets says where the wasm and the tables are", async (t) => {
  const assets = fs.mkdtempSync(join(tmpdir(), "planpad-assets-"));
  t.after(() => fs.rmSync(assets, { recursive: true }));
  await assert.rejects(load({ assets }), /engine\.wasm/);
  const built = new URL("../../wasm/lib/", import.meta.url);
  fs.symlinkSync(new URL("engine.wasm", built), join(assets, "engine.wasm"));
  const engine = await load({ assets });
  const plan = () => engine.run({ files: { "main.tf": 'resource "aws_vpc" "a" {}' }, args: ["validate"] });
  assert.equal((await plan()).diagnostics[0].code, "ProviderTableNotLoaded");
  fs.symlinkSync(new URL("tables", built), join(assets, "tables"));
  assert.ok((await plan()).ok);
});
