// axe-core finds no serious or critical fault on any kind of page, in either theme, wide or narrow.
import assert from "node:assert/strict";
import axe from "axe-core";
import { focused, type Playground, pageTest, shows } from "./playground.js";

/** Waits for each state that is to be examined, and calls `look` in it. */
type Walk = (ui: Playground, look: (where: string) => Promise<void>, narrow: boolean) => Promise<void>;

async function inDialog(
  ui: Playground,
  button: string | RegExp,
  look: (where: string) => Promise<void>,
): Promise<void> {
  await ui.button(button).click();
  await ui.page.getByRole("dialog").waitFor();
  await look(`the dialog of ${button}`);
  await ui.page.keyboard.press("Escape");
  await ui.page.getByRole("dialog").waitFor({ state: "hidden" });
}

const playground: Walk = async (ui, look) => {
  await look("the first screen");
  for (const button of ["New file", "Options", "Share", "Saved work"]) await inDialog(ui, button, look);
  await ui.tab("Plan");
  await ui.plan
    .getByRole("button", { name: /^Why\?/ })
    .first()
    .click();
  await ui.plan.getByRole("region", { name: /^Why / }).waitFor();
  await look("Why?");
  await ui.button("Show steps").first().click();
  await shows(ui.plan, "prefix");
  await look("the stages");
  await ui.apply("1 apply");
  await (await ui.tab("Graph"))
    .getByRole("button", { name: /random_pet\.cluster/ })
    .first()
    .waitFor();
  await look("the graph");
  await shows(await ui.tab("State"), "random_pet.cluster");
  await look("the state");
  await shows(await ui.tab("Cloud"), "2026");
  await look("the cloud");
  await shows(await ui.type("local.nothing"), "undeclared");
  await look("the console");
};

const editor: Walk = async (ui, look) => {
  await ui.button("All files").click();
  await ui.write('variable "needed" {}\nresource "random_pet" "a" {\n  lenght = 2\n}\noutput "b" {\n  value = ');
  await shows(ui.problems, "Unsupported argument");
  await look("errors");
  await ui.page.keyboard.type("cidr");
  await ui.page.getByRole("listbox").waitFor();
  await look("completion");

  await ui.write('resource "terraform_data" "a" {\n  lifecycle { enabled = false }\n}');
  await ui.button(/Compare$/).waitFor();
  await look("the mark of Compare");
  await inDialog(ui, /Compare$/, look);

  await ui.write('locals {\n  a = [for n in range(7) : n + 10]\n}\noutput "b" {\n  value = local.a\n}');
  await shows(ui.problems, "No problems");
  await ui.press("ArrowUp", "End", "ControlOrMeta+e");
  const value = ui.page.getByRole("dialog", { name: "Value" });
  await focused(value);
  await look("a value");
  await ui.page.keyboard.press("Escape");
  await value.waitFor({ state: "detached" });
  await ui.press("F1");
  await ui.page.locator(".docs-card").waitFor();
  await look("documentation");
  await ui.press("Escape", "Shift+F12");
  await ui.page.getByRole("region", { name: "References" }).waitFor();
  await ui.button("Code actions").click();
  await ui.page.getByRole("menu").waitFor();
  await look("references and the menu");
  await ui.page.getByRole("menuitem", { name: "Rename symbol" }).click();
  await ui.page.getByRole("dialog", { name: /^Rename/ }).waitFor();
  await look("a rename");
};

const learning: Walk = async (ui, look, narrow) => {
  await ui.visit("#/learn");
  await shows(ui.page.getByRole("main"), "Start the tour");
  await look("the tour's contents");
  await ui.visit("#/learn/moved");
  for (const part of ["Hint", "Solution"]) await ui.page.getByText(part, { exact: true }).click();
  await look("a lesson");
  await ui.button("Use this solution").click();
  await shows(ui.page.getByRole("complementary"), "This is the given solution.");
  await look("a lesson with its solution");

  await ui.visit("#/examples");
  await shows(ui.page.getByRole("main"), "The index shift");
  await look("the gallery");
  await ui.visit("#/examples/index-shift");
  await shows(ui.plan, "must be replaced");
  await look("an example");
  await inDialog(ui, /^Preview: /, look);
  if (narrow) await ui.button("Read").click();
  if (narrow) await look("an example's text");

  await ui.visit("#/functions");
  await shows(ui.page.getByRole("main"), "cidrsubnet");
  await look("the functions");
  await ui.visit("#/functions/join");
  await ui.page.getByRole("textbox", { name: "Example 1" }).fill("join()");
  await shows(ui.page.getByRole("main"), "Not enough function arguments");
  await look("a function");

  await ui.visit("#/errors");
  await ui.page.getByRole("searchbox", { name: "Search the errors" }).fill("index");
  await shows(ui.page.getByRole("main"), "Invalid index", "Example");
  await look("a search of the errors");
  await ui.visit("#/manual/courses");
  await shows(ui.page.getByRole("main"), "Writing a check");
  await look("a page of the manual");
};

for (const colorScheme of ["light", "dark"] as const) {
  for (const width of [1280, 390]) {
    for (const [name, walk] of Object.entries({ playground, editor, learning })) {
      const body = async (ui: Playground) => {
        const faults: string[] = [];
        const look = async (where: string) => {
          faults.push(...(await seriousFaults(ui)).map((fault) => `${where}: ${fault}`));
        };
        await walk(ui, look, width < 760);
        assert.ok(!faults.length, faults.map((fault) => fault.replace(/\s+/g, " ")).join("\n"));
      };
      pageTest(`${name}, ${colorScheme}, ${width} px wide`, body, { colorScheme, viewport: { width, height: 800 } });
    }
  }
}

pageTest("the check notices a fault", async (ui) => {
  await ui.page.evaluate(() => document.querySelector("header")?.append(document.createElement("button")));
  assert.match((await seriousFaults(ui)).join(), /button-name/);
});

async function seriousFaults({ page }: Playground): Promise<string[]> {
  // The debugger may evaluate what the page's own policy would refuse as a script.
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  return page.evaluate(async () => {
    // Text that is still fading in would be measured at a colour that it does not keep.
    for (const animation of document.getAnimations()) {
      if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
    }
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"] });
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) =>
        nodes.slice(0, 3).map(({ html, failureSummary }) => `${id} ${html} ${failureSummary}`),
      );
  });
}
