// A plan of the real tool's, and what makes a long plan readable.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { outsideTest } from "./outside.js";
import { eventually, shows } from "./playground.js";

const recorded = (name: string) =>
  readFileSync(new URL(`../native/tests/engine/real-plans/${name}`, import.meta.url), "utf8");
const PLAN = recorded("opentofu.json");
const PASSWORD: string = JSON.parse(PLAN).output_changes.pw.before;

outsideTest("a real plan is shown read-only, and its secrets go nowhere", {}, async ({ visit }) => {
  const ui = await visit();
  const example = await ui.text();
  // As Windows PowerShell writes it.
  await ui.open({ "plan.json": Buffer.from(`\uFEFF${PLAN}`, "utf16le") });
  await shows(ui.plan, "A real plan, made by version 1.11.5", "1 to import", "5 to add", "4 to destroy");
  await shows(ui.entry("random_password.db"), "length = 12 -> 16 # forces replacement", "result = (sensitive value)");
  assert.ok(!(await ui.page.locator("body").textContent())?.includes(PASSWORD));
  assert.equal(await ui.button(/^(Apply|Share|Why\?)$/).count(), 0);
  await ui.isAccessible();
  await ui.button("Close the plan").click();
  await ui.holds(example);

  await ui.editor.focus();
  await ui.paste(PLAN);
  await ui.button("Close the plan").click();
  await ui.holds(example);

  await ui.open({ "plan.json": PLAN.slice(0, 3000) });
  await shows(ui.notices, "That plan cannot be shown: it is not whole JSON");
  await ui.write(recorded("opentofu.txt"));
  await shows(ui.plan, "This is a plan's text", "show -json");
});

outsideTest("a long plan has an outline, a filter and Fold all", {}, async ({ visit }) => {
  const ui = await visit();
  await ui.open({ "plan.json": PLAN });
  const listed = async (...expected: string[]) => {
    const names = () => ui.plan.getByRole("article").evaluateAll((all) => all.map((entry) => entry.ariaLabel));
    await eventually(async () => assert.deepEqual(await names(), expected));
  };
  await ui.button("2 replace in root module").click();
  await listed("local_file.f", "random_password.db");
  await ui.plan.getByRole("searchbox").fill("PASS");
  await listed("random_password.db");
  assert.match(await ui.entry("random_password.db").locator(".line").first().innerText(), /forces replacement/);
  await ui.button(/^Show all/).click();
  await ui.button("module.pets").click();
  await listed('module.pets["a.b"].random_pet.p');
  await ui.button("module.pets").click();

  const group = ui.entry("aws_security_group.web");
  await shows(group, "7 attributes");
  assert.equal((await group.innerText()).split("(known after apply)").length, 2);
  await ui.button(/^Unknown attributes/, group).click();
  await shows(group, "vpc_id = (known after apply)");

  await ui.button("Fold all").click();
  await eventually(async () => assert.equal(await ui.plan.locator(".line").count(), 0));
  await ui.button("Details of local_file.f").click();
  await shows(ui.entry("local_file.f"), "three");
});

outsideTest("Why? shows on hover or focus, and is about the right entry under a filter", {}, async ({ visit }) => {
  const ui = await visit();
  await ui.write('resource "terraform_data" "many" {\n  count = 40\n  input = "item ${count.index}"\n}\n');
  await ui.plan.getByRole("searchbox").fill("[33]");
  const entry = ui.entry("terraform_data.many[33]");
  await shows(entry, '"item 33"');
  const why = ui.button("Why?", entry).last();
  const opacity = () => why.evaluate((button) => getComputedStyle(button).opacity);
  assert.equal(await opacity(), "0");
  await why.focus();
  assert.equal(await opacity(), "1");
  await why.press("Enter");
  await shows(entry.getByRole("region"), "terraform_data.many[33]");
});

outsideTest("a real plan's actions are entries, which the outline counts with their module", {}, async ({ visit }) => {
  const ui = await visit();
  await ui.open({ "plan.json": recorded("terraform-actions.json") });
  await shows(ui.entry("action.local_command.n[1] (after_create of terraform_data.b)"), "(sensitive value)");
  await shows(ui.plan, "4 to invoke", "root module");
  assert.doesNotMatch(await ui.plan.innerText(), /changed outside/);
});
