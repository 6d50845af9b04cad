// An author's own docs page: embeds that load files from it, exercises, written answers, and strict headers.
import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { planpad } from "../cli/program.js";
import { hostTest, plans, retype, type Visit } from "./hosts.js";
import { shows } from "./playground.js";

const CALL = (name: string) =>
  `module "${name}" {\n  source  = "acme/site/random"\n  version = "~> 2.0"\n  name    = "shop"\n}`;
const MODULE = 'modules="acme/site/random@2.1.0=modules/site/"';
const FILES = {
  "modules/site/main.tf":
    'variable "name" {}\nmodule "pet" {\n  source = "./pet"\n  prefix = templatefile("${path.module}/a b.tftpl", { name = var.name })\n}\n',
  "modules/site/a b.tftpl": "www-${name}",
  "modules/site/pet/main.tf": 'variable "prefix" {}\nresource "random_pet" "this" { prefix = var.prefix }\n',
  "basic/main.tf": CALL("site"),
  "story.scenario":
    '-- main.tf --\nresource "random_pet" "a" { length = 1 }\n$ apply\n-- main.tf --\nresource "random_pet" "a" { length = 3 }\n',
};

function publish({ site, other }: Visit, body: string, attributes = "") {
  const page = `<!doctype html><meta charset="utf-8"><script defer ${attributes} src="${site.url}embed.js"></script><body>${body}`;
  for (const [path, text] of Object.entries({ ...FILES, "index.html": page })) {
    fs.mkdirSync(dirname(join(other.folder, path)), { recursive: true });
    fs.writeFileSync(join(other.folder, path), text);
  }
}

function rendered(hosts: Visit) {
  publish(hosts, `<p>Text.</p><plan-pad src="basic/" ${MODULE}></plan-pad>`);
  const { status, stderr } = planpad(hosts.other.folder, ["render", "index.html"]);
  assert.equal(status, 0, stderr);
}

hostTest(
  "a rendered page shows a module's code and plan with JavaScript off",
  async (hosts) => {
    rendered(hosts);
    await hosts.page.goto(hosts.other.url);
    await shows(
      hosts.page.locator("plan-pad"),
      'source = "acme/site/random"',
      '+ prefix = "www-shop"',
      "Plan: 1 to add",
    );
  },
  { javaScriptEnabled: false },
);

hostTest("a rendered example fetches nothing until it is touched, and then follows edits", async (hosts) => {
  rendered(hosts);
  await hosts.page.goto(hosts.other.url);
  const pad = hosts.page.locator("plan-pad");
  await pad.getByRole("button", { name: "Edit and run this example" }).waitFor();
  assert.deepEqual(hosts.site.asked, ["embed.js"]);
  await pad.getByText("Plan: 1 to add").click();
  await plans(pad, "module.site.module.pet.random_pet.this");
  await retype(pad, CALL("other"));
  await plans(pad, "module.other.module.pet.random_pet.this");
  await retype(pad, CALL("other").replace("2.0", "3.0"));
  await shows(pad.getByRole("region", { name: "Problems" }), "incomplete");
});

hostTest("`src` loads a scenario, and says why it cannot load something else", async (hosts) => {
  const sources = ["story.scenario", "gone.scenario", "basic/", `${hosts.site.url}icon.svg`];
  publish(hosts, sources.map((src) => `<plan-pad height="200" src="${src}"></plan-pad>`).join(""));
  await hosts.page.goto(hosts.other.url);
  const pads = hosts.page.locator("plan-pad");
  await plans(pads.first(), "must be replaced");
  for (const [at, words] of ["status 404", "planpad render", "is not on this site"].entries()) {
    await shows(pads.nth(at + 1).getByRole("alert"), words);
  }
  assert.ok(!hosts.site.asked.includes("icon.svg"));
});

hostTest("an embed with goals is an exercise", async (hosts) => {
  const code = (value: string) => `variable "n" { default = 2 }\noutput "o" { value = ${value} }`;
  const goal = "<pre hidden data-goal>It doubles `n`\n$ plan -var=n=5\n? output.o = 10</pre>";
  publish(
    hosts,
    `<plan-pad><pre>${code("0")}</pre>${goal}<pre hidden data-solution>${code("var.n * 2")}</pre></plan-pad>`,
  );
  await hosts.page.goto(hosts.other.url);
  const pad = hosts.page.locator("plan-pad");
  const exercise = pad.getByRole("group", { name: "Exercise" });
  await shows(exercise, "It doubles n");
  await retype(pad, code("4"));
  await shows(exercise, "Not yet. With n = 5, the output o is 4, but should be 10.");
  await retype(pad, code("var.n + var.n"));
  await shows(exercise, "Solved.");
});

const EXAMPLE = '<plan-pad><pre>resource "random_pet" "a" {}</pre></plan-pad>';

hostTest("an embed works under Trusted Types and `require-corp`", async (hosts) => {
  hosts.other.headers["content-security-policy"] = "require-trusted-types-for 'script'; trusted-types planpad";
  hosts.other.headers["cross-origin-embedder-policy"] = "require-corp";
  publish(hosts, EXAMPLE, "crossorigin");
  await hosts.page.goto(hosts.other.url);
  const pad = hosts.page.locator("plan-pad");
  await plans(pad, "random_pet.a");
  await pad.getByRole("tab", { name: "Graph" }).click();
  await pad.getByRole("tabpanel", { name: "Graph" }).getByText("random_pet").first().waitFor({ state: "attached" });
});

hostTest("where its Trusted Types policy is refused, an embed falls back to a frame", async (hosts) => {
  hosts.other.headers["content-security-policy"] = "require-trusted-types-for 'script'; trusted-types other";
  publish(hosts, EXAMPLE);
  await hosts.page.goto(hosts.other.url);
  await plans(hosts.page.frameLocator("iframe"), "random_pet.a");
  assert.ok(hosts.faults.splice(0).every((fault) => /Trusted/.test(fault)));
});
