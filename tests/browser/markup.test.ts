// Users' text stays text. Each view must show the markup below letter for letter, and make no element of it.
import assert from "node:assert/strict";
import type { FrameLocator, Locator, Page } from "playwright-core";
import { encodeLink, parseScenario } from "../../wasm/js/scenario/index.js";
import { embedSnippets } from "../../web/embed/snippets.js";
import { hostTest } from "./hosts.js";
import { eventually, Playground } from "./playground.js";

/** It has no `"` or `/`, so it reads the same in a string, a key and a file's name. */
const MARK = "'><i class=planted>&amp;";

const MAIN = `variable "v" {
  description = "${MARK}"
  default     = { "${MARK}" = "${MARK}" }
}
resource "random_pet" "a" {
  for_each = var.v
  prefix   = each.value
}
resource "acme_box" "b" {
  tags = { "${MARK}" = random_pet.a["${MARK}"].id }
}
locals {
  l = var.v
}`;

const BROKEN = `variable "needed" { description = "${MARK}" }
output "o" { value = file("${MARK}") }`;

/** The text is in a file named with the markup, which is the one on screen. */
const scenarioOf = (text: string, steps = "") =>
  parseScenario(`-- ${JSON.stringify(`${MARK}.tf`)} --\n${text}\n${steps}`);

async function showsAsText(part: Locator, before = "", after = ""): Promise<void> {
  await eventually(async () => {
    const text = (await part.allTextContents()).join("\n");
    assert.ok(text.includes(before + MARK + after), `${part} lacks it, and has: ${text.slice(0, 2000)}`);
  });
  await assertNothingPlanted(part.page());
}

/** Locators look into shadow roots, but not into frames. */
async function assertNothingPlanted(page: Page): Promise<void> {
  for (const frame of page.frames()) assert.equal(await frame.locator(".planted").count(), 0);
}

function markupTest(name: string, text: string, steps: string, body: (ui: Playground) => Promise<void>): void {
  hostTest(name, async ({ page, site }) => {
    await page.setViewportSize({ width: 1280, height: 800 });
    await page.goto(site.url + encodeLink(scenarioOf(text, steps)));
    await body(new Playground(page));
  });
}

hostTest("the check notices markup that has become an element", async ({ page }) => {
  await page.setContent(`<p>${MARK}</p>`);
  await assert.rejects(assertNothingPlanted(page));
});

markupTest("in the plan, Why?, the stages and the graph", MAIN, "", async (ui) => {
  const entry = ui.entry(`random_pet.a["${MARK}"]`);
  await showsAsText(entry.locator(".address"));
  await showsAsText(entry.locator(".line"));
  const line = ui.entry("acme_box.b").locator(".line", { hasText: MARK });
  await ui.button("Why?", line).click();
  const why = ui.plan.getByRole("region", { name: /^Why / });
  await showsAsText(why, 'random_pet.a["');
  await showsAsText(why, "", ".tf:");
  await ui.button("Show steps", entry).click();
  await showsAsText(ui.plan.getByRole("table"));
  await ui.button("Text").click();
  await showsAsText(ui.plan.locator("pre"), '# random_pet.a["');
  await ui.button("JSON").click();
  await eventually(async () => {
    const plan = JSON.parse((await ui.plan.locator("pre").textContent()) ?? "");
    assert.equal(plan.resource_changes.at(-1).index, MARK);
  });

  const graph = await ui.tab("Graph");
  await ui.button(/Show the instances of random_pet\.a$/).click();
  await showsAsText(graph.locator(".instance text"));
  await showsAsText(graph.locator(".edge-target title"));
  await ui.button("Step through").click();
  await showsAsText(graph.getByRole("status"), 'create random_pet.a["');
});

markupTest("in values, docs, suggestions and references", MAIN, "", async (ui) => {
  await showsAsText(ui.page.locator(".inline-value"));
  await ui.button("Code actions").waitFor();
  await ui.press("ControlOrMeta+End", "ArrowUp", "ArrowUp", "End", "ControlOrMeta+e");
  await showsAsText(ui.page.getByRole("dialog", { name: "Value" }));
  await ui.page.keyboard.press("Escape");
  await ui.press("F1");
  await showsAsText(ui.page.locator(".docs-card"));
  await ui.press("Escape", "Shift+F12");
  await showsAsText(ui.page.getByRole("region", { name: "References" }));
  await ui.press("End", ".");
  await showsAsText(ui.page.getByRole("listbox", { name: "Completions" }));
});

markupTest("in diagnostics, their hovers, and inputs", BROKEN, "", async (ui) => {
  await showsAsText(ui.problems.locator(".explanation"));
  await showsAsText(ui.problems.locator(".summary"), "", ".tf:2");
  await showsAsText(ui.plan.getByRole("region", { name: /^Inputs/ }));
  await ui.editor.locator(".cm-lintRange-error").last().hover();
  await showsAsText(ui.page.locator(".cm-tooltip-lint"));
});

markupTest("in the preview of a fix", `variable "a" {\n  type = "list" # ${MARK}\n}`, "", async (ui) => {
  await ui.button(/^Preview: Upgrade/, ui.problems).click();
  const dialog = ui.page.getByRole("dialog", { name: /^Preview/ });
  await showsAsText(dialog.locator("h3"));
  await showsAsText(dialog.locator("ins"));
});

const STEPS = `$ apply\n-- a.txt --\n$ step "${MARK}"\n$ env "TF_VAR_x=${MARK}"`;

markupTest("in the state, the cloud, the timeline and the console", MAIN, STEPS, async (ui) => {
  await showsAsText(ui.timeline);
  await showsAsText(ui.page.getByRole("region", { name: "Active options" }));
  const state = await ui.tab("State");
  await showsAsText(state.locator(".address"));
  await showsAsText(state.locator("pre"));
  const cloud = await ui.tab("Cloud");
  await ui.button(/^Details of acme_box/, cloud).click();
  await showsAsText(cloud.locator("pre"));
  const exchange = await ui.type(`lower("${MARK}")`);
  await showsAsText(exchange.locator(".asked"));
  await showsAsText(exchange.locator(".answer"));
  await showsAsText((await ui.type("state list")).locator(".answer"));
  await showsAsText((await ui.type(`file("${MARK}")`)).locator(".explanation"));
});

markupTest(
  "in the names of files and of saved work, and in notices",
  `# ${MARK}\n# password = "hunter22"`,
  "",
  async (ui) => {
    await showsAsText(ui.page.getByRole("navigation", { name: "Files" }));
    await ui.button("All files").click();
    await showsAsText(ui.page.getByRole("navigation", { name: "File tree" }));
    await ui.button("Share").click();
    await showsAsText(ui.page.getByRole("dialog", { name: "Share" }).getByRole("alert"));
    await ui.press("Escape", "ControlOrMeta+End", "Enter");
    await ui.button(/Saved work/).click();
    await showsAsText(ui.page.getByRole("dialog", { name: "Saved work" }));
    await ui.page.keyboard.press("Escape");
    await ui.button("Delete file").click();
    await showsAsText(ui.notices, "Deleted ");
  },
);

hostTest("in both forms of an embed, and in the page that holds their snippets", async ({ page, site, other }) => {
  const scenario = { ...scenarioOf(`${MAIN}\n# </pre></plan-pad>${MARK}`, STEPS), tab: `"${MARK}` };
  const { element, iframe } = await embedSnippets(scenario, site.url);
  other.pages["index.html"] = `<!doctype html>${element}${iframe}`;
  await page.goto(other.url);
  const forms: (Locator | FrameLocator)[] = [page.locator("plan-pad"), page.frameLocator("body > iframe")];
  for (const within of forms) {
    await within.getByRole("tab", { name: "State" }).click();
    await showsAsText(within.getByRole("tabpanel", { name: "State" }));
    await showsAsText(within.locator(".file-tabs"));
    await showsAsText(within.getByRole("region", { name: "Timeline" }));
  }
});

hostTest("in an embed that cannot be read", async ({ page, site, other }) => {
  const escaped = MARK.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  other.pages["index.html"] =
    `<script src="${site.url}embed.js"></script><plan-pad><pre>$ &lt;i ${escaped}</pre></plan-pad>`;
  await page.goto(other.url);
  await page.getByRole("alert").filter({ hasText: "$ <i is not a step" }).waitFor();
  await showsAsText(page.locator(".unreadable pre"));
});
