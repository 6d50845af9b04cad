// Completion, signature help, docs, navigation and renaming, by keyboard and by mouse.
import assert from "node:assert/strict";
import { eventually, type Playground, pageTest, shows } from "./playground.js";

const list = (ui: Playground) => ui.page.getByRole("listbox", { name: "Completions" });

/** Types, and waits until the list is about what was typed and has this item selected. */
async function suggests(ui: Playground, typed: string, label: string): Promise<void> {
  await ui.page.keyboard.type(typed);
  const selected = ui.page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) [aria-selected]");
  await eventually(async () => assert.equal(await selected.locator(".cm-completionLabel").innerText(), label));
}

async function start(ui: Playground, text: string): Promise<void> {
  await ui.button("Code actions").waitFor();
  await ui.write(text);
}

/** The middle of the first occurrence of `word` on the line that holds `line`. */
function pointAt(ui: Playground, line: string, word: string): Promise<{ x: number; y: number }> {
  return ui.editor.locator(".cm-line", { hasText: line }).evaluate((element, wanted) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    let offset = (element.textContent ?? "").indexOf(wanted) + Math.floor(wanted.length / 2);
    while (walker.nextNode() && offset >= (walker.currentNode as Text).length)
      offset -= (walker.currentNode as Text).length;
    const range = document.createRange();
    range.setStart(walker.currentNode, offset);
    range.setEnd(walker.currentNode, offset + 1);
    const { x, y, width, height } = range.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  }, word);
}

pageTest("a whole resource is written from suggestions", async (ui) => {
  await start(ui, "\n");
  await ui.press("Backspace");
  await suggests(ui, "res", "resource");
  await ui.press("Enter");
  await suggests(ui, "tls_priv", "tls_private_key");
  await ui.press("Enter", "Tab");
  await ui.page.keyboard.type("key");
  await ui.press("Tab");
  await suggests(ui, "al", "algorithm");
  await shows(ui.page.locator(".cm-completionInfo"), "required", "forces replacement");
  await ui.press("Tab");
  await suggests(ui, "", '"ECDSA"');
  await ui.press("ArrowDown", "Enter");
  await ui.holds('resource "tls_private_key" "key" {\n  algorithm = "ED25519"\n}');
  await ui.entry("tls_private_key.key").waitFor();
});

pageTest("a cloud's types arrive while its first resource is typed", async (ui) => {
  await start(ui, "resource ");
  await suggests(ui, '"aw', "aws_");
  await suggests(ui, "s_sqs_queue_poli", "aws_sqs_queue_policy");
  await ui.press("Enter");
  await ui.holds('resource "aws_sqs_queue_policy"');
});

pageTest("Enter at the end of a finished line makes a new line", async (ui) => {
  await start(ui, 'variable "name" {}\nvariable "name_prefix" {}\n');
  await ui.page.keyboard.type("locals {\n");
  await suggests(ui, "a = var.name", "name");
  await ui.press("Enter");
  await suggests(ui, "b = true", "true");
  await ui.press("Enter");
  // This variable is yet to be declared, and only looks a little like another.
  await suggests(ui, "c = var.prefix", "name_prefix");
  await ui.press("Enter");
  await suggests(ui, "d = var.name_p", "name_prefix");
  await ui.press("Enter");
  await shows(ui.editor, "a = var.name b = true c = var.prefix d = var.name_prefix }");
  assert.equal(await list(ui).count(), 0);
});

pageTest("signature help follows the arguments, and Escape closes it", async (ui) => {
  await start(ui, "locals {\n  a = \n}");
  await ui.press("ArrowUp", "End");
  await ui.page.keyboard.type("substr(");
  const active = ui.page.getByRole("tooltip").locator("strong");
  await shows(active, "text string");
  await ui.page.keyboard.type('"abc", ');
  await shows(active, "offset number");
  await ui.press("Escape");
  await active.waitFor({ state: "detached" });
});

pageTest("Escape closes an open list first, and signature help next", async (ui) => {
  await start(ui, "locals {\n  a = \n}");
  await ui.press("ArrowUp", "End");
  await suggests(ui, "max(lengt", "length");
  const help = ui.page.locator(".docs-card.signature");
  await shows(help, "max(");
  await ui.press("Escape");
  await list(ui).waitFor({ state: "detached" });
  assert.ok(await help.isVisible());
  await ui.press("Escape");
  await help.waitFor({ state: "detached" });
});

pageTest("an Escape straight after a key closes signature help, while suggestions are still due", async (ui) => {
  await start(ui, "locals {\n  a = \n}");
  await ui.press("ArrowUp", "End");
  await ui.page.keyboard.type("max(");
  const help = ui.page.getByRole("tooltip");
  await shows(help, "max(");
  // Both keys come in one task, so no timer can run between them.
  await ui.editor.evaluate(async (editor) => {
    document.execCommand("insertText", false, "l");
    await Promise.resolve();
    editor.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true, cancelable: true }));
  });
  await ui.holds("locals {\n  a = max(l)\n}");
  await help.waitFor({ state: "detached" });
  assert.equal(await list(ui).count(), 0);
});

const FILES = {
  "main.tf": 'resource "random_pet" "cat" {\n  length = var.words\n}\n',
  "variables.tf": 'variable "words" {\n  description = "How long a name is."\n}\n',
  "terraform.tfvars": "words = 3\r\n",
  "outputs.tf": 'output "name" {\n  value = random_pet.cat.id\n}\n',
};

async function open(ui: Playground): Promise<void> {
  await ui.button("Code actions").waitFor();
  await ui.open(FILES);
  await ui.entry("random_pet.cat").waitFor();
  await ui.button("main.tf").click();
}

pageTest("docs, the definition and the references are reached by mouse", async (ui) => {
  await open(ui);
  const { x, y } = await pointAt(ui, "var.words", "words");
  await ui.page.mouse.move(x, y);
  await shows(ui.page.locator(".docs-card"), "var.words", "How long a name is.");
  await ui.button(/^Find references/).click();
  const references = ui.page.getByRole("region", { name: "References" });
  await shows(references, "2 references", "main.tf:2", "terraform.tfvars:1", "variables.tf:1");
  await ui.button(/^terraform\.tfvars/, references).click();
  await ui.holds("words = 3\n");
  await ui.selects("words");

  await ui.button("main.tf").click();
  await ui.page.keyboard.down("ControlOrMeta");
  await ui.page.mouse.click(x, y);
  await ui.page.keyboard.up("ControlOrMeta");
  await ui.holds(FILES["variables.tf"]);
  await ui.selects("words");
});

pageTest("a rename refuses a bad name, edits every file, and is undone in one step", async (ui) => {
  await open(ui);
  await ui.press("ControlOrMeta+Home", "ArrowDown", "End", "F1");
  await shows(ui.page.locator(".docs-card"), "How long a name is.");
  await ui.press("F12");
  await ui.holds(FILES["variables.tf"]);
  await ui.press("F2");
  const dialog = ui.page.getByRole("dialog", { name: "Rename var.words" });
  await ui.answer({ "New name": "count" }, "Rename");
  await shows(dialog, "has a meaning of its own");
  await dialog.getByLabel("New name").fill("size");
  await shows(dialog, "3 edits in 3 files");
  await ui.page.keyboard.press("Enter");
  await shows(ui.editor, 'variable "size"');
  await ui.button("main.tf").click();
  await shows(ui.editor, "var.size");

  const holdsEverywhere = async (name: string) => {
    for (const path of ["terraform.tfvars", "main.tf", "variables.tf"] as const) {
      await ui.button(path).click();
      await ui.holds(FILES[path].replace("\r", "").replace("words", name));
    }
  };
  await ui.press("ControlOrMeta+z");
  await holdsEverywhere("words");
  await ui.press("ControlOrMeta+Shift+Z");
  await holdsEverywhere("size");
});

pageTest("a resource that is renamed from the menu is moved, not destroyed", async (ui) => {
  await open(ui);
  await ui.button("Apply").click();
  await shows(ui.plan, "No changes");
  const { x, y } = await pointAt(ui, '"cat"', "cat");
  await ui.page.mouse.click(x, y);
  await ui.button("Code actions").click();
  await ui.page.getByRole("menuitem", { name: "Rename symbol" }).click();
  assert.ok(await ui.page.getByRole("checkbox", { name: /moved/ }).isChecked());
  await ui.answer({ "New name": "dog" }, "Rename");
  await shows(ui.editor, "moved { from = random_pet.cat to = random_pet.dog }");
  await shows(ui.entry("random_pet.dog"), "random_pet.cat");
  assert.doesNotMatch(await ui.plan.innerText(), /[1-9] to (add|destroy)/);
  await shows(ui.problems, "No problems");
});

pageTest("docs that a key asked for show, however often the editor is drawn again meanwhile", async (ui) => {
  await ui.write('output "o" { value = upper("a") }');
  await shows(ui.plan, '"A"');
  await ui.press("End", ...Array.from({ length: 9 }, () => "ArrowLeft"));
  await ui.page.evaluate(`{
    const { view } = document.querySelector(".cm-content").cmTile;
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message) {
      postMessage.call(this, message);
      queueMicrotask(() => view.dispatch({}));
    };
  }`);
  await ui.press("F1");
  await shows(ui.page.locator(".docs-card"), "upper");
});
