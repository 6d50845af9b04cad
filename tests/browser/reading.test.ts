// What a newcomer meets: the first screen, the result of Apply, the index of errors, the manual and a link's point.
import assert from "node:assert/strict";
import { eventually, Playground, pageTest, shows } from "./playground.js";

const link = (ui: Playground, name: string | RegExp) => ui.page.getByRole("link", { name, exact: true });
const heightOf = async (ui: Playground) => (await ui.problems.boundingBox()).height;

/** Opens the link that Share makes in a profile of its own. */
async function received(ui: Playground, body: (receiver: Playground) => Promise<void>) {
  const address = await ui.page.getByRole("textbox", { name: "Link" }).inputValue();
  const context = await ui.page.context().browser().newContext({ serviceWorkers: "block" });
  const receiver = new Playground(await context.newPage());
  await receiver.page.goto(address);
  await body(receiver).finally(() => context.close());
}

pageTest("the first screen says what this is, and Apply shows what it made", async (ui) => {
  const about = ui.page.getByRole("complementary", { name: "About Planpad" });
  await shows(about, "Terraform or OpenTofu", "Apply is pretend");
  assert.ok((await heightOf(ui)) < 40);
  await ui.apply("1 apply");
  await shows(ui.plan, "Applied", "3 objects", "random_pet.cluster created", 'subnets = { "east"');
  await ui.write('output "s" {\nvalue = "hunter2"\nsensitive = true\n}');
  await ui.apply("2 edit, apply");
  await shows(ui.plan, "random_pet.cluster destroyed", "s = (sensitive value)");

  await link(ui, "read the manual").click();
  await link(ui, "The command line").click();
  await ui.page.getByRole("heading", { name: "check", exact: true }).waitFor();
  await ui.visit("#/manual/cli/check");
  await eventually(async () =>
    assert.ok((await ui.page.getByRole("heading", { name: "check", exact: true }).boundingBox()).y < 200),
  );
  await ui.visit("#");
  await ui.button("Hide this line").click();
  await ui.page.reload();
  await ui.editor.waitFor();
  assert.equal(await about.count(), 0);
});

pageTest("a trap is above routine notes, and no green line hides it", async (ui) => {
  const queues = (names: string) =>
    `resource "aws_sqs_queue" "q" {\ncount = length(${names})\nname = ${names}[count.index]\n}`;
  await ui.write(queues('["a", "b", "c"]'));
  await shows(ui.problems, "No problems found", "Assumed");
  await ui.apply("1 apply");
  await ui.write(queues('["b", "c"]'));
  await shows(ui.problems, "shift");
  const text = await ui.problems.innerText();
  assert.ok(!text.includes("No problems") && text.indexOf("shift") < text.indexOf("Assumed"), text);
});

pageTest(
  "a problem leads to its page, whose fix works, and a pasted error finds that page from any search",
  async (ui) => {
    await ui.write('resource "random_pet" "a" { for_each = ["x"] }');
    const [page] = await Promise.all([
      ui.page.context().waitForEvent("page"),
      link(ui, "More about this error").click(),
    ]);
    const explained = new Playground(page);
    await shows(explained.problems, "Invalid for_each argument");
    await explained.button("Try this fix").first().click();
    await shows(explained.plan, "2 to add");

    await link(ui, "Learn").click();
    await ui.page.getByRole("searchbox").fill("│ Error: Invalid for_each argument │ on main.tf line 3, in resource");
    await link(ui, "Error Invalid for_each argument").waitFor();
    await ui.page.getByRole("searchbox").fill("lowercase");
    await link(ui, "Function lower").click();
    await ui.page.getByRole("textbox", { name: "Example 1" }).fill("<<EOT\nA ${1 + 1}\nEOT");
    await shows(ui.page.getByLabel("Result of example 1"), "A 2");
  },
);

pageTest("a lesson shows its plan before the engine has arrived", async (ui) => {
  await ui.page.route("**/engine.wasm*", () => {});
  await ui.visit("#/learn/resources");
  await ui.page.reload();
  await shows(ui.preview, "random_pet.server will be created", "Plan: 1 to add");
});

pageTest("the opening example shows its plan before the engine has arrived, but not once it is edited", async (ui) => {
  await ui.page.route("**/engine.wasm*", () => {});
  await ui.page.reload();
  await shows(ui.preview, "random_pet.cluster will be created", "as soon as the engine has loaded");
  await ui.write('output "o" { value = 1 }');
  await shows(ui.plan, "Starting the engine");
  await ui.page.reload();
  await ui.holds('output "o" { value = 1 }');
  await shows(ui.plan, "Starting the engine");
});

pageTest("a link carries a note, the console's lines and the selection", async (ui) => {
  await ui.write('locals { a = 20 }\noutput "o" { value = local.a }');
  await ui.type("local.a + 22");
  await ui.press("ControlOrMeta+Home", ...Array(6).fill("Shift+ArrowRight"));
  await ui.button("Share").click();
  await ui.page.getByRole("textbox", { name: "Note for the reader" }).fill("$ apply <b>Look</b> here");
  await shows(ui.page.getByRole("dialog"), "not copied yet");
  await received(ui, async (receiver) => {
    await shows(receiver.page.getByRole("complementary", { name: "Note" }), "$ apply <b>Look</b> here");
    await shows(receiver.page.getByRole("tabpanel", { name: "Console" }), "local.a + 22 42");
    await receiver.editor.focus();
    await receiver.selects("locals");
  });
});

pageTest("a link carries an open Why?, and no console line once a secret is held back", async (ui) => {
  await ui.entry("random_pet.cluster").getByRole("button", { name: /Why/ }).first().dispatchEvent("click");
  const answer = await ui.plan.locator(".why").innerText();
  await ui.button("Share").click();
  await received(ui, (receiver) => shows(receiver.plan.locator(".why"), answer.replace(/\s+/g, " ")));

  await ui.write('variable "p" {\nsensitive = true\ndefault = "tulip-garden"\n}');
  await ui.type('var.p == "tulip-garden"');
  await ui.button("Share").click();
  await received(ui, async (receiver) => {
    await shows(receiver.page.getByRole("tabpanel", { name: "Console" }), "Evaluate an expression");
    await shows(await receiver.tab("Plan"), "Nothing to do");
    assert.doesNotMatch(await receiver.page.locator("body").textContent(), /tulip-garden/);
  });
});

for (const [width, height] of [
  [667, 331],
  [320, 640],
]) {
  pageTest(
    `at ${width}×${height} a lesson has room for its code and its feedback, and targets for a finger`,
    async (ui) => {
      await ui.visit("#/learn/values");
      await ui.button("Go to the code").click();
      await ui.write('variable "hours" { default = 24 }\noutput "minutes" { value = 1440 }');
      const brief = ui.page.getByRole("region", { name: "In short" });
      await shows(brief, "but should be 180.");
      assert.ok(await brief.evaluate((box) => box.scrollHeight <= box.clientHeight + 1));
      assert.ok((await ui.page.locator(".code-body").boundingBox()).height >= 120);
      const controls = ui.page.locator(":is(.masthead, .bar) :is(a, button):not(.skip):visible");
      const faults = await controls.evaluateAll((all) =>
        all.flatMap((control) => {
          const { left, right, top, width, height } = control.getBoundingClientRect();
          const isCovered = [left + 3, right - 3].some(
            (x) => !control.contains(document.elementFromPoint(x, top + height / 2)),
          );
          return isCovered || Math.min(width, height) < 43.5 ? `${control.textContent} ${width}×${height}` : [];
        }),
      );
      assert.deepEqual(faults, []);
    },
    { viewport: { width, height }, hasTouch: true, isMobile: true },
  );
}

for (const width of [1280, 900, 390]) {
  pageTest(
    `at ${width} px a notice covers neither Compare nor Apply`,
    async (ui) => {
      await ui.write('output "o" {\nvalue=urldecode("a")\n}\n');
      await ui.page.locator(".compare-open").waitFor();
      await ui.button("Format").click();
      const notice = await ui.page.locator(".notice").boundingBox();
      for (const control of [ui.page.locator(".compare-open"), ui.button("Apply")]) {
        const { y, height } = await control.boundingBox();
        assert.ok(y >= notice.y + notice.height || y + height <= notice.y);
      }
    },
    { viewport: { width, height: 800 } },
  );
}
