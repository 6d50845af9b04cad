// Other people's code: repositories, addresses, registry modules, fragments and next versions.
import assert from "node:assert/strict";
import { decodeLink } from "../../wasm/js/scenario/link.js";
import { asWritten } from "../../wasm/js/scenario/play.js";
import { outsideTest, type Visitor } from "./outside.js";
import { eventually, shows } from "./playground.js";
import { CLUSTER, COURSE, MODULES, STACKS } from "./repositories.js";
import { zipOf } from "./zip.js";

const REPOSITORIES = {
  ...MODULES,
  "acme/stacks": { HEAD: STACKS, "work/next": STACKS },
  "acme/course": { HEAD: COURSE },
};
const KEY =
  'module "key" {\n  source  = "acme/key/aws"\n  version = "1.0.0"\n}\nprovider "aws" { region = "eu-west-1" }\n';

/** The receiver of a link must have exactly the sender's state. */
async function stateOf(ui: Visitor): Promise<string> {
  // `innerText` would leave out the blocks of a long answer that the browser has not laid out.
  const text = await (await ui.type("show")).locator(".answer").textContent();
  await ui.tab("Plan");
  assert.match(text, /resource "/);
  return text;
}

function assertAsksOnly({ asked }: Visitor, button: string): void {
  assert.ok(asked.length > 0);
  for (const address of asked) assert.ok(button.includes(address.split("/")[0] ?? "?"), `${address} after ${button}`);
}

outsideTest("a repository with two stacks and remote state is applied and shared", REPOSITORIES, async ({ visit }) => {
  const ui = await visit("#open=https://github.com/acme/stacks");
  assertAsksOnly(ui, await ui.agree().finally(() => shows(ui.plan, "aws_vpc.main will be created")));
  await eventually(async () =>
    assert.deepEqual(await ui.rootPicker.locator("option").allTextContents(), ["network", "service"]),
  );
  assert.ok(!ui.asked.some((address) => address.endsWith(".png")));
  await ui.apply("1 apply in network");

  await ui.rootPicker.selectOption("service");
  await shows(ui.problems, "No value for required variable");
  await ui.button("Options").click();
  await ui.dialog.getByRole("checkbox", { name: "-var-file=prod.tfvars" }).check();
  await ui.button("Set").click();
  await shows(ui.entry("module.subnet.aws_subnet.this"), '"10.7.3.0/24"', '"production"');
  await ui.isAccessible();
  await ui.apply("2 apply in service");
  await shows(ui.plan, "No changes");
  const state = await stateOf(ui);
  assert.doesNotMatch(state, /resource "aws_vpc"/);
  await shows(await ui.tab("Cloud"), "aws_vpc", "aws_subnet");
  await ui.tab("Plan");

  const other = await visit(await ui.link());
  await shows(other.plan, "No changes");
  assert.equal(await stateOf(other), state);
  await other.rootPicker.selectOption("network");
  await shows(await other.type("state list"), "aws_vpc.main");
  assert.deepEqual(other.asked, []);
});

outsideTest("a cluster from registry modules is downloaded, applied and shared", REPOSITORIES, async ({ visit }) => {
  const ui = await visit();
  await ui.write(CLUSTER);
  await shows(ui.plan, "Incomplete plan", "The plan lacks 2 modules");
  await ui.isAccessible();
  assertAsksOnly(ui, await ui.agree().finally(() => shows(ui.plan, "10 to add")));
  assert.ok(!ui.asked.some((address) => /examples|lesson|10\.20/.test(address)));
  await ui.plan.getByRole("searchbox").fill("private[0]");
  await shows(ui.plan, '"10.20.1.0/24"');

  await ui.button(/^\+ module.network.aws_subnet.private\[0\]/, ui.plan).click();
  await ui.selects('resource "aws_subnet" "private"');
  const module = await ui.text();
  await ui.press("x");
  assert.equal(await ui.text(), module);
  await ui.button("Back to your code").click();
  await ui.apply("1 apply");
  await shows(ui.plan, "No changes");
  const [state, link] = [await stateOf(ui), await ui.link()];
  const files = asWritten(decodeLink(link)).files;
  assert.deepEqual(
    [...files.keys()].filter((path) => path.endsWith(".tf")),
    ["main.tf"],
  );
  assert.match(String(files.get(".planpad/modules.json")), /5\.2\.0/);

  const other = await visit(link);
  await shows(other.plan, "This link needs modules", "acme/terraform-aws-network 5.2.0");
  await other.isAccessible();
  assert.deepEqual(other.asked, []);
  assertAsksOnly(other, await other.agree().finally(() => shows(other.plan, "No changes")));
  assert.equal(await stateOf(other), state);

  // What will this upgrade do?
  await other.write(CLUSTER.replace("~> 5.1", "6.0.0"));
  await other.agree();
  await shows(other.plan, '"10.20.1.0/24" -> "10.20.2.0/23" # forces replacement');
});

outsideTest(
  "a phone on its side has room to download modules and to read the plan",
  REPOSITORIES,
  async ({ visit }) => {
    const ui = await visit("#", { viewport: { width: 667, height: 331 }, hasTouch: true, isMobile: true });
    await ui.write(CLUSTER);
    await shows(await ui.tab("Plan"), "The plan lacks 2 modules");
    await ui.agree();
    await shows(ui.plan, "10 to add");
    assert.ok((await ui.plan.locator(".entries").boundingBox()).height > 120);
    await ui.isAccessible();
  },
);

outsideTest("a fragment is filled in, edited, applied and shared", {}, async ({ visit }) => {
  const fragment = `resource "aws_subnet" "app" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.0.4.0/24"
  tags       = { Team = var.team }
}
`;
  const ui = await visit();
  await ui.write(fragment);
  await ui.button("Fill in what is missing").click();
  await shows(ui.plan, "1 to add", "This plan uses 2 stand-ins");
  await ui.holds(fragment);
  await ui.isAccessible();

  await ui.button("var.team", ui.plan.getByRole("region", { name: "Stand-ins" })).click();
  await eventually(async () => assert.match(await ui.text(), /stand_in "var.team"/));
  await ui.write((await ui.text()).replace(/(stand_in "var.team" \{\s*value = )".*"/, '$1"otters"'));
  await shows(ui.entry("aws_subnet.app"), '"otters"');
  await ui.apply("2 edit, apply");
  const state = await stateOf(ui);

  const other = await visit(await ui.link());
  await shows(other.plan, "No changes", "This plan uses 2 stand-ins");
  assert.equal(await stateOf(other), state);
});

outsideTest("no other origin is asked before consent", REPOSITORIES, async ({ visit }) => {
  const ui = await visit("#open=github.com/acme/stacks/tree/work/next/service");
  await shows(ui.dialog, "Download from api.github.com");
  await ui.isAccessible();
  await ui.button("Cancel").click();
  await ui.write(KEY);
  await shows(ui.plan, "The plan lacks 1 module", "Download from api.opentofu.org");
  await ui.apply("1 apply");
  await ui.open({ "README.md": STACKS["README.md"] });
  const readme = ui.page.getByRole("article", { name: "README.md" });
  await readme.getByRole("heading", { name: "Acme's stacks" }).waitFor();
  await shows(readme, "<script>", "<img");
  assert.equal(await readme.locator("img, script, a[href^=javascript]").count(), 0);
  await ui.button("main.tf").click();
  await ui.press("ControlOrMeta+a");
  await ui.paste("https://github.com/acme/course");
  assert.equal(await ui.dialog.getByLabel("Address").inputValue(), "https://github.com/acme/course");
  await ui.button("Cancel").click();
  await ui.holds(KEY);
  // The replay of a link runs its commands, and `init` among them must not download.
  await ui.open({ "a.scenario": `-- main.tf --\n${KEY}$ init\n$ apply\n` });
  await shows(ui.notices, "Opened the scenario");
  await shows(await ui.tab("Console"), "init");
  await ui.page.reload();
  await shows(await ui.tab("Plan"), "The plan lacks 1 module");
  await shows(await ui.type("get"), "This command needs to download modules", "Download from api.opentofu.org");
  await ui.button("Clear").click();
  await shows(await ui.type("init -upgrade"), "This command needs to download modules");
  await ui.isAccessible();
  assert.deepEqual(ui.asked, []);

  const console = await ui.tab("Console");
  await ui.button(/^Download from/, console).click();
  await shows(console, "Downloading acme/key/aws 1.0.0");
  const asked = ui.asked.length;
  await shows(await ui.type("init"), "The workspace has every module");
  assert.equal(await ui.button(/^Download from/, console).count(), 0);
  assert.equal(ui.asked.length, asked);
  await shows(await ui.tab("Plan"), "module.key.aws_kms_key.this will be created");
});

outsideTest(
  "a failed or stopped download changes nothing, and a whole one works offline",
  REPOSITORIES,
  async ({ visit, hosts }) => {
    const ui = await visit();
    await ui.write(KEY);
    const isFile = (address: string) => address.endsWith(".tf");
    const failures: [string, () => Response][] = [
      ["too many requests", () => new Response("", { status: 429 })],
      ["refused it", () => new Response("", { status: 403 })],
      ["cut off", () => new Response("resource")],
      ["hash", () => new Response(MODULES["acme/terraform-aws-key"]["1.0.0"]["main.tf"].toUpperCase())],
    ];
    for (const [words, answer] of failures) {
      hosts.interfere = (address, whole) => (isFile(address) ? answer() : whole);
      await ui.agree();
      await shows(ui.plan.getByRole("alert"), words, "Nothing was changed");
    }
    hosts.interfere = (address, whole) => (isFile(address) ? new Promise(() => {}) : whole);
    await ui.agree();
    await shows(ui.plan, "0 of 1 files");
    await ui.button("Stop").click();
    await shows(ui.plan, "You stopped it", "The plan lacks 1 module");
    await ui.button("All files").click();
    assert.equal((await ui.page.getByRole("navigation", { name: "File tree" }).innerText()).trim(), "main.tf");

    hosts.interfere = (_, whole) => whole;
    await ui.agree();
    await shows(ui.plan, "1 to add");
    const link = await ui.link();
    ui.isOffline = true;
    await ui.open({ "again.zip": await zipOf({ "other.tf": KEY }) });
    await shows(ui.plan, "The plan lacks 1 module");
    await ui.agree();
    await shows(ui.plan, "1 to add");

    // The tag has been moved since the link was made.
    hosts.interfere = (address, whole) => (isFile(address) ? new Response('resource "aws_vpc" "this" {}') : whole);
    const other = await visit(link);
    await other.agree();
    await shows(other.plan.getByRole("alert"), "do not have the hash that was pinned");
  },
);

outsideTest("a module that cannot be had gets outputs that can be edited", {}, async ({ visit }) => {
  const ui = await visit();
  await ui.write('module "a" { source = "acme/gone/aws" }\noutput "name" { value = module.a.name }\n');
  await ui.agree();
  await shows(ui.plan.getByRole("alert"), "404");
  await ui.button("Fill in what is missing").click();
  await ui.button("module.a", ui.plan.getByRole("region", { name: "Stand-ins" })).click();
  await ui.write('stand_in "module.a" {\n  value = { name = "typed" }\n}\n');
  await shows(ui.plan, '"typed"', "Incomplete plan");
});

outsideTest("an address opens a folder, a file or a gist, or says why not", REPOSITORIES, async ({ visit, hosts }) => {
  const ui = await visit();
  const open = async (address: string) => {
    if (!(await ui.dialog.isVisible())) await ui.more("Open from an address");
    await ui.dialog.getByLabel("Address").fill(address);
    await ui.agree();
  };
  for (const [address, words] of [
    ["https://gitlab.com/acme/stacks", "Give the address of a public repository"],
    ["acme/secret", "It may be private"],
    ["github.com/acme/stacks/tree/HEAD/nowhere", "has no file or folder nowhere"],
    ["github.com/acme/stacks/tree/HEAD/docs", "There is no configuration in docs"],
  ] as const) {
    await open(address);
    await shows(ui.dialog.getByRole("alert"), words, "Nothing was changed");
  }
  await open("https://github.com/acme/stacks/blob/work/next/service/dev.tfvars");
  await ui.holds(STACKS["service/dev.tfvars"]);
  await ui.button("Use dev.tfvars").click();
  await shows(ui.plan, '"development"');
  // The network has not been applied here, so its outputs are invented.
  await ui.button("Edit", await ui.row("Cloud", "data.terraform_remote_state.network")).click();
  await ui.answer({ Attributes: '{ "outputs": { "vpc_id": "vpc-typed", "cidr": "10.9.0.0/16" } }' }, "Save");
  await shows(await ui.tab("Plan"), '"vpc-typed"', '"10.9.3.0/24"');

  const large = 'output "b" { value = "from the large file" }\n';
  const raw_url = "https://gist.githubusercontent.com/someone/abc123/raw/b.tf";
  const files = { "a.tf": { size: 0, content: "" }, "b.tf": { size: large.length, truncated: true, raw_url } };
  hosts.interfere = (address) => (address.endsWith("gists/abc123") ? Response.json({ files }) : new Response(large));
  await open("https://gist.github.com/someone/abc123");
  await shows(ui.plan, '"from the large file"');
});

outsideTest("a big repository opens with one root, and the others on request", REPOSITORIES, async ({ visit }) => {
  const ui = await visit("#open=acme/course");
  await ui.agree();
  await shows(ui.plan, '"this is day 1"');
  assert.equal(ui.asked.filter((address) => address.endsWith(".tf")).length, 1);
  await ui.rootPicker.selectOption("day77");
  await shows(ui.dialog, "Open day77");
  assert.ok(!ui.asked.some((address) => address.includes("day77")));
  await ui.agree();
  await shows(ui.plan, '"this is day 77"');

  const notes = Object.fromEntries(Array.from({ length: 900 }, (_, i) => [`notes/${i}.txt`, "a note"]));
  await ui.open({ "course.zip": await zipOf({ ...COURSE, ...notes }) });
  await shows(ui.plan, '"this is day 1"');
  await shows(ui.notices, "Opened 1 file");
  await ui.rootPicker.selectOption("day9");
  await shows(ui.plan, '"this is day 9"');
  await ui.write('output "note" { value = file("../notes/5.txt") }');
  await shows(ui.problems, "A file that is needed was left out");
  await ui.button("Get the files").click();
  await shows(ui.plan, 'note = "a note"');
});

outsideTest("a next version is planned on the state that the old one leaves", {}, async ({ visit }) => {
  const pet = (name: string) => `resource "random_pet" "${name}" {}\n`;
  const file = 'resource "local_file" "a" {\n  filename = "a.txt"\n  content  = "a"\n}\n';
  const next = await zipOf({ "v2/main.tf": pet("renamed"), "v2/file.tf": file });
  const ui = await visit();
  await ui.write("resource {");
  await ui.more("Open as the next version");
  await ui.isAccessible();
  await ui.dialog
    .locator("input")
    .first()
    .setInputFiles({ name: "v2.zip", mimeType: "", buffer: Buffer.from(next) });
  await shows(ui.dialog.getByRole("alert"), "The old version must have a whole plan");
  await ui.button("Cancel").click();
  await ui.holds("resource {");

  await ui.open({
    "v1.zip": await zipOf({ "main.tf": pet("first"), "file.tf": file, "old.tf": 'output "o" { value = 1 }' }),
  });
  await shows(ui.plan, "random_pet.first");
  await ui.open({ "v2.zip": next });
  await shows(ui.plan, "2 to add");
  await ui.button("Open as the next version", ui.notices).click();
  await shows(ui.plan, "1 to add", "1 to destroy", "random_pet.first will be destroyed", "o will be removed");
  await shows(ui.problems, "moved");
});
