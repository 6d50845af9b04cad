// The tour, the gallery and the function reference, as a visitor uses them.
import assert from "node:assert/strict";
import { eventually, type Playground, pageTest, shows } from "./playground.js";

const PHONE = { viewport: { width: 390, height: 740 } };
const OWN = 'output "mine" { value = 41 + 1 }';
const minutes = (value: string) => `variable "hours" { default = 24 }\noutput "minutes" { value = ${value} }`;

const link = (ui: Playground, name: string | RegExp) => ui.page.getByRole("link", { name, exact: true });
const task = (ui: Playground) => ui.page.getByRole("region", { name: "Task" });
const titled = (ui: Playground, name: string) => ui.page.getByRole("heading", { name, exact: true }).waitFor();

pageTest("a lesson says what is missing, is solved by its result, and is remembered", async (ui) => {
  await link(ui, "Learn").click();
  await link(ui, "Start the tour").click();
  await titled(ui, "What Terraform does");
  await link(ui, "Next lesson").click();
  await titled(ui, "Blocks and values");
  await ui.write(minutes("var.hour"));
  await shows(task(ui), "Not yet. The Problems list has an error: Reference to undeclared input variable.");
  await ui.write(minutes("1440"));
  await shows(task(ui), "Not yet. With hours = 3, the output minutes is 1440, but should be 180.");
  assert.equal(await task(ui).getByRole("img", { name: "Done:" }).count(), 1);
  await ui.write(minutes("60 * var.hours"));
  await link(ui, "Next: True or false").click();
  await titled(ui, "True or false");
  assert.equal(new URL(ui.page.url()).hash, "#/learn/comparisons");

  await ui.page.goBack();
  await ui.holds(minutes("60 * var.hours"));
  await ui.page.reload();
  await ui.holds(minutes("60 * var.hours"));
  await link(ui, "Learn").click();
  await shows(ui.page.getByRole("main"), "Continue: True or false", "1 of");
});

pageTest("a reset and the solution can both be undone", async (ui) => {
  await ui.visit("#/learn/values");
  await titled(ui, "Blocks and values");
  await ui.write(minutes("7"));
  await ui.page.getByText("Solution", { exact: true }).click();
  await ui.button("Use this solution").click();
  await shows(task(ui), "This is the given solution.");
  assert.doesNotMatch(await ui.page.evaluate(() => localStorage.getItem("planpad/learn/values")), /"solved":true/);
  await ui.button("Undo").click();
  await ui.holds(minutes("7"));
  await shows(task(ui), "Not yet.");

  await ui.button("Reset").click();
  await shows(ui.editor, "value = 0");
  await ui.button("Undo").waitFor();
  await ui.page.reload();
  await shows(ui.editor, "value = 0");
});

pageTest("a lesson's history is on its timeline, and applying the bad plan does not solve it", async (ui) => {
  await ui.visit("#/learn/moved");
  await shows(ui.entry("random_pet.thing"), "will be destroyed");
  await ui.apply("2 edit, apply");
  await shows(task(ui), "Not yet.", "should move an object to random_pet.database", "before your own steps");
  await ui.page.reload();
  await ui.step("2 edit, apply").waitFor();
});

pageTest("a right answer beside a plan that destroys is not solved, and Reset is at hand", async (ui) => {
  await ui.visit("#/learn/replacement");
  await shows(ui.plan, "must be replaced");
  await ui.apply("2 edit, apply");
  const answer = (await ui.text()).replace("audit-log", "audit");
  await ui.write(answer);
  await shows(task(ui), "Not yet. The plan on screen would replace aws_cloudwatch_log_group.audit.");
  await ui.button("Reset the lesson", task(ui)).click();
  await shows(ui.editor, "audit-log");
  await ui.write(answer);
  await shows(task(ui), "Solved.");
});

pageTest("no page touches the visitor's own work", async (ui) => {
  await ui.write(OWN);
  await ui.apply("1 apply");
  await ui.visit("#/learn/state");
  await titled(ui, "Apply and the state");
  await ui.apply("1 apply");
  await shows(task(ui), "Solved.");
  await ui.visit("#/examples/cycle");
  await titled(ui, "A cycle");
  await ui.write("# gone");
  await ui.page.reload();
  await ui.holds("# gone");
  await link(ui, "Back to playground").click();
  await ui.holds(OWN);
  await shows(await ui.tab("State"), "mine", "42");
  await ui.page.goBack();
  await titled(ui, "A cycle");
});

pageTest("an example is found by a search, and is one click from its plan", async (ui) => {
  await link(ui, "Examples").click();
  const search = ui.page.getByRole("searchbox");
  await search.fill("no such thing whatsoever");
  await shows(ui.page.getByRole("status"), "No example");
  await search.fill("COUNT renumber");
  await shows(ui.page.getByRole("status"), "1 example");
  await link(ui, /^The index shift/).click();
  await shows(ui.entry("terraform_data.user[0]"), "must be replaced");
  await ui.button("Try it").click();
  await shows(ui.entry('terraform_data.user["bo"]'), "has moved");
  await ui.page.goBack();
  assert.equal(await search.inputValue(), "COUNT renumber");
});

pageTest("an example is copied to the playground beside the visitor's work", async (ui) => {
  await ui.write(OWN);
  await ui.visit("#/examples/never-equal");
  await ui.button("Copy to the playground").click();
  await ui.button("Open files").waitFor();
  await shows(ui.plan, "has_no_admins");
  await ui.button("Back to my work").click();
  await ui.holds(OWN);
});

pageTest("a function has an address, and its examples follow edits", async (ui) => {
  await link(ui, "Functions").click();
  await ui.page.getByRole("searchbox").fill("cidrsubnet");
  await ui.page.keyboard.press("Enter");
  await titled(ui, "cidrsubnet");
  const [example, result] = [
    ui.page.getByRole("textbox", { name: "Example 1" }),
    ui.page.getByLabel("Result of example 1"),
  ];
  await example.fill('cidrsubnet("172.16.0.0/12", 4, 2)');
  await shows(result, '"172.18.0.0/16"');
  await example.fill('cidrsubnet("x", 4, 2)');
  await shows(result, "Error in function call");

  await ui.visit("#/functions/provider%3A%3Aterraform%3A%3Aencode_expr");
  await titled(ui, "provider::terraform::encode_expr");
  await shows(result, "null");
});

pageTest("a mistyped address says so", async (ui) => {
  for (const [fragment, words] of [
    ["#/learn/nothing", "No such page"],
    ["#/functions/%zz", "There is no function %zz"],
    ["#/constructor", "No such page"],
  ] as const) {
    await ui.visit(fragment);
    await shows(ui.page.getByRole("main"), words);
  }
});

pageTest("the playground downloads none of it", async (ui) => {
  const scripts = await ui.page.evaluate(() =>
    Promise.all(
      performance
        .getEntriesByType("resource")
        .filter(({ name }) => name.endsWith(".js"))
        .map(async ({ name }) => (await fetch(name)).text()),
    ),
  );
  assert.ok(scripts.some((text) => text.includes("Back to playground")));
  assert.ok(!scripts.some((text) => /Blocks and values|The index shift|Edit an example/.test(text)));
});

pageTest(
  "on a phone the header fits, and the task stays in sight while typing",
  async (ui) => {
    for (const width of [1271, 1101, 780, 360, 390]) {
      await ui.page.setViewportSize({ width, height: 740 });
      const controls = ui.page.getByRole("banner").locator("a:visible, button:visible");
      const faults = await controls.evaluateAll((all) =>
        all
          .filter((control) => !control.matches(".skip"))
          .filter((control) => {
            const { left, right, top, height } = control.getBoundingClientRect();
            return [left + 3, right - 3].some((x) => !control.contains(document.elementFromPoint(x, top + height / 2)));
          })
          .map(({ outerHTML }) => outerHTML),
      );
      assert.deepEqual(faults, [], `${width} px`);
    }
    await ui.button("Share").waitFor();

    await ui.visit("#/learn/values");
    await ui.button("Go to the code").click();
    const guide = ui.page.getByRole("complementary", { name: "Lesson" });
    await shows(guide, "Replace the 0");
    const before = await ui.editor.boundingBox();
    await ui.write(minutes("1"));
    await shows(guide, "Not yet.");
    assert.equal((await ui.editor.boundingBox())?.y, before?.y);
    await ui.write(minutes("var.hours * 60"));
    await link(ui, "Next: True or false").click();
    await titled(ui, "True or false");

    await ui.visit("#/examples/index-shift");
    await eventually(async () => assert.ok(await ui.entry("terraform_data.user[0]").isVisible()));
  },
  PHONE,
);
