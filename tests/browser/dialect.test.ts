// The switch between OpenTofu and Terraform, and Compare.
import assert from "node:assert/strict";
import { hostTest, plans } from "./hosts.js";
import { eventually, type Playground, pageTest, shows } from "./playground.js";
import { inFreshProfile, isSaved, share, siteOf } from "./visitors.js";

const OLD = 'resource "terraform_data" "old" {}';
const REMOVED = "removed {\nfrom = terraform_data.old\n}";

const menu = (ui: Playground) => ui.page.getByRole("combobox", { name: "Dialect" });
const follows = (ui: Playground, dialect: string) =>
  eventually(async () => assert.equal(await menu(ui).inputValue(), dialect));

pageTest("switching keeps the timeline, and links and saved work keep the dialect", async (ui) => {
  await ui.write(OLD);
  await ui.apply("1 apply");
  await ui.write(REMOVED);
  await shows(ui.plan, "1 to forget");
  await menu(ui).selectOption("terraform");
  await shows(ui.plan, "1 to destroy");
  await ui.step("1 apply").waitFor();

  await inFreshProfile(ui, await share(ui), async (visitor) => {
    await shows(visitor.plan, "1 to destroy");
    await follows(visitor, "terraform");
    await visitor.step("1 apply").waitFor();
    assert.equal(await visitor.notices.innerText(), "");
    // Opening someone's link is no choice of the visitor's.
    await visitor.page.goto(siteOf(ui));
    await follows(visitor, "opentofu");
  });

  await isSaved(ui, "terraform");
  await ui.page.goto(siteOf(ui));
  await shows(ui.plan, "1 to destroy");
  await follows(ui, "terraform");
});

pageTest("lessons and the function reference start in the dialect that was chosen last", async (ui) => {
  await menu(ui).selectOption("terraform");
  await ui.visit("#/examples/index-shift");
  await ui.page.reload();
  await shows(ui.plan, "must be replaced");
  await follows(ui, "terraform");
  await ui.visit("#/functions");
  const main = ui.page.getByRole("main");
  await shows(main, "Every function of Terraform 1.15", "convert");
  assert.equal(await main.getByRole("link", { name: /^urldecode/ }).count(), 0);
  await ui.visit("#/functions/urldecode");
  await shows(main, "Only OpenTofu has this function", "Call to unknown function");
  await ui.button("Switch to OpenTofu").click();
  await eventually(async () => assert.doesNotMatch(await main.innerText(), /unknown function/));
});

pageTest("Compare shows both answers with the rule and its line, and goes when they agree", async (ui) => {
  await ui.write(OLD);
  await ui.apply("1 apply");
  await ui.write(`# gone\n${REMOVED}`);
  await shows(ui.problems, "Terraform answers differently");
  assert.equal(await ui.button(/^Switch to/).count(), 0);
  await ui.button(/Compare$/).click();
  const dialog = ui.page.getByRole("dialog");
  await shows(dialog, "removed with no destroy argument", "will not be destroyed", "will be destroyed");
  await ui.button("main.tf:2", dialog).first().click();
  await ui.selects("removed");
  await ui.write(OLD);
  await ui.button(/Compare$/).waitFor({ state: "detached" });
});

pageTest("one click switches where only the other tool accepts the configuration", async (ui) => {
  await ui.write('terraform {\nrequired_version = ">= 1.12"\n}');
  await ui.button("Switch to Terraform").click();
  await follows(ui, "terraform");
  await shows(ui.problems, "OpenTofu answers differently", "No problems");
  await ui.write('output "a" { value = urldecode("a%20b") }');
  await shows(ui.problems, "Call to unknown function");
  await ui.button("Switch to OpenTofu").click();
  await shows(ui.plan, '"a b"');
});

hostTest("each embed follows its own dialect", async ({ page, site, other }) => {
  const pad = (attribute: string) =>
    `<plan-pad ${attribute}><pre>-- main.tf --\n${OLD}\n$ apply\n-- main.tf --\n${REMOVED}</pre></plan-pad>`;
  other.pages["index.html"] =
    `<!doctype html><script defer src="${site.url}embed.js"></script><body>${pad("")}${pad('dialect="terraform"')}`;
  await page.goto(other.url);
  await plans(page.locator("plan-pad").first(), "1 to forget");
  await page.locator("plan-pad").last().scrollIntoViewIfNeeded();
  await plans(page.locator("plan-pad").last(), "1 to destroy");
});

const NOTIFY = `resource "random_pet" "name" {}
action "local_command" "notify" {
  config {
    command   = "echo"
    arguments = [random_pet.name.id]
  }
}
resource "terraform_data" "app" {
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.local_command.notify]
    }
  }
}`;

pageTest("an action has an entry with Why? and a box in the graph, and Options invokes it alone", async (ui) => {
  await menu(ui).selectOption("terraform");
  await ui.write(NOTIFY);
  const run = ui.entry("action.local_command.notify (after_create of terraform_data.app)");
  await shows(ui.plan, "1 to invoke");
  await ui.button("Why?", run.locator("header")).click();
  await shows(run, "has a trigger for after_create", "terraform_data.app is created because");
  await ui.button("Why?", run.locator(".line", { hasText: "(known after apply)" })).click();
  await shows(run, "random_pet.name.id is decided by the provider");

  const graph = await ui.tab("Graph");
  await ui.button("action.local_command.notify, invoke", graph).click();
  await ui.selects('action "local_command" "notify"');
  assert.equal(await graph.locator(".edge").count(), 2);

  await ui.tab("Plan");
  await ui.apply("1 apply");
  await ui.button("Options").click();
  await ui.page.getByRole("dialog").getByLabel("-invoke").waitFor();
  assert.equal(await ui.page.getByRole("dialog").getByLabel("-exclude").count(), 0);
  await ui.answer({ "-invoke": "action.local_command.notify" }, "Set");
  await shows(ui.entry("action.local_command.notify"), "will be invoked");
  await ui.apply("2 apply");
});
