import assert from "node:assert/strict";
import { pageTest, shows } from "./playground.js";

pageTest("a plan with a missing module is called incomplete, and nothing reassures", async (ui) => {
  await ui.write('module "a" {\n  source = "acme/a/aws"\n}\n');
  await shows(ui.plan, "Incomplete plan", "Planpad cannot tell what would change");
  await shows(ui.problems, "The plan is incomplete", "Remote module is not available");
  assert.doesNotMatch(await ui.page.locator("body").innerText(), /No changes|No problems|Nothing to do/i);
});
