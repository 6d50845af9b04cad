import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { eventually, focused, type Playground, pageTest, shows } from "./playground.js";

const card = (ui: Playground) => ui.page.getByRole("dialog", { name: "Value" });

/** Points at the first character of `text` in the editor until a card shows `expected`. */
async function hover(ui: Playground, text: string, ...expected: string[]): Promise<Locator> {
  await eventually(async () => {
    const { x, y } = await ui.editor.evaluate((editor, text) => {
      const walker = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
      let offset = editor.textContent.indexOf(text);
      while (walker.nextNode() && offset >= (walker.currentNode as Text).length) {
        offset -= (walker.currentNode as Text).length;
      }
      const range = new Range();
      range.setStart(walker.currentNode, offset);
      range.setEnd(walker.currentNode, offset + 1);
      const { left, right, top, bottom } = range.getBoundingClientRect();
      return { x: (left + right) / 2, y: (top + bottom) / 2 };
    }, text);
    await ui.page.mouse.move(0, 0);
    await ui.page.mouse.move(x, y, { steps: 2 });
    await card(ui).waitFor({ timeout: 3000 });
  });
  await shows(card(ui), ...expected);
  return card(ui);
}

const hints = (ui: Playground, ...expected: string[]) =>
  eventually(async () => assert.deepEqual(await ui.page.locator(".inline-value").allTextContents(), expected));

pageTest("a test file has the values of its runs, and a wrong name in it is underlined", async (ui) => {
  const asserting = (name: string) =>
    `run "a" {\n  variables { n = 21 }\n  assert {\n    condition = ${name} > 1\n    error_message = "No."\n  }\n}`;
  await ui.write('variable "n" { default = 1 }\nlocals { twice = var.n * 2 }\n');
  await ui.create("main.tftest.hcl", asserting("local.twise"));
  await shows(ui.editor.locator(".cm-lintRange-error").first(), "local");
  await shows(ui.problems, "Reference to undeclared local value", "main.tftest.hcl:4");
  await ui.write(asserting("local.twice"));
  await hover(ui, "twice", "run.a", "42");
});

pageTest("hovering shows a value in each instance, a page at a time, beside an error", async (ui) => {
  await ui.write(
    'resource "terraform_data" "a" {\n  count = 12\n  input = count.index * 100\n}\nlocals { b = nope }\n',
  );
  await shows(ui.problems, "Invalid reference");
  const value = await hover(ui, "* 100", "1–5 of 12", "terraform_data.a[4] 400 number");
  assert.equal((await ui.editor.locator(".lit").allTextContents()).join(""), "count.index * 100");
  await ui.button("Next values", value).click();
  await shows(value, "6–10 of 12", "terraform_data.a[9] 900");
  await value.getByRole("searchbox").fill("[11]");
  await shows(value, "1–1 of 1", "1100");
});

pageTest("a secret is nowhere on the page until it is asked for", async (ui) => {
  await ui.write('variable "s" {\n  default   = "abc"\n  sensitive = true\n}\nlocals {\n  loud = upper(var.s)\n}\n');
  await hints(ui, "= (sensitive value)");
  const value = await hover(ui, "loud", "(sensitive value)", "var.s");
  assert.doesNotMatch(await ui.page.content(), /"ABC"/);
  await ui.button("Show secrets", value).click();
  await shows(value, '"ABC"');
  await hints(ui, "= (sensitive value)");
});

pageTest("the keyboard opens the value at the cursor, goes outwards, and returns", async (ui) => {
  const text = "locals { a = [for n in range(7) : n + 10] }";
  await ui.write(text);
  await hints(ui, "= [10, 11, 12, 13, 14, 15, 16]");
  await ui.press("ArrowLeft", "ArrowLeft", "ArrowLeft", "ControlOrMeta+e");
  await shows(card(ui), "The same all 7 times 10 number");
  await focused(card(ui));
  await ui.page.keyboard.press("[");
  await shows(card(ui), "n = 4 14");
  await ui.page.keyboard.press("ArrowRight");
  await shows(card(ui), "6–7 of 7", "n = 6 16");
  await ui.page.keyboard.press("Escape");
  await card(ui).waitFor({ state: "detached" });
  await ui.page.keyboard.insertText("0");
  await ui.holds(text.replace("10", "100"));
});

pageTest("inline values follow typing, and neither move the text nor widen it", async (ui) => {
  const text = 'locals {\n  a = range(100)\n  b = 1\n}\noutput "o" { value = local.b + 1 }';
  const geometry = () =>
    ui.editor.evaluate((editor) => [
      editor.parentElement?.scrollWidth,
      editor.lastElementChild?.getBoundingClientRect().y,
    ]);
  await ui.write(text.replace("range(100)", "[]").replace("local.b + 1", "1"));
  await hints(ui);
  const without = await geometry();
  await ui.write(text);
  await shows(ui.page.locator(".inline-values"), "= [0, 1, 2,", "= 2");
  assert.deepEqual(await geometry(), without);
  await ui.holds(text);
  await ui.press("ArrowLeft", "ArrowLeft", "0");
  await shows(ui.page.locator(".inline-values"), "= 11");
});

pageTest("the console takes a module instance's scope", async (ui) => {
  await ui.write('module "m" {\n  source = "./m"\n  for_each = { a = 1, b = 2 }\n  n = each.value * 21\n}\n');
  await ui.create("m/main.tf", 'variable "n" {}\n');
  await shows(await ui.type("var.n"), "Reference to undeclared input variable");
  await ui.page.getByRole("combobox", { name: "Scope" }).selectOption('module.m["b"]');
  await shows(await ui.type("var.n"), 'in module.m["b"]', "42");
});
