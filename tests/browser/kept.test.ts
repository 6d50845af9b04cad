// Nothing that a visitor does in passing costs work: opening a project, going back, a second tab or a double click.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { encodeLink, parseScenario, scenarioOfFiles } from "../../wasm/js/scenario/index.js";
import { eventually, type Playground, pageTest, shows } from "./playground.js";
import { isSaved, newTab, records, savedList, share, siteOf } from "./visitors.js";
import { zipOf } from "./zip.js";

const pet = (length: number) => `resource "random_pet" "a" {\nlength = ${length}\n}\n`;
const THEIRS = encodeLink(scenarioOfFiles({ "main.tf": "# theirs\n" }));

const savedCount = async (ui: Playground) => JSON.parse(await records(ui, "summaries")).length;
const stepCount = async (ui: Playground) => (await ui.timeline.getByRole("radio").count()) - 1;

pageTest("a zip starts a new workspace, and the earlier one outlasts a reload", async (ui) => {
  await ui.page.goto(siteOf(ui) + encodeLink(parseScenario(`-- main.tf --\n${pet(2)}$ apply\n$ options -destroy`)));
  await shows(ui.plan, "1 to destroy");
  await ui.write(pet(3));
  await ui.open({ "other.zip": await zipOf({ "main.tf": 'resource "terraform_data" "b" {}\n' }) });
  await shows(ui.plan, "1 to add");
  await shows(ui.notices, "Opened 1 file as a new workspace");
  assert.equal(await stepCount(ui), 0);
  await ui.apply("1 apply");
  await ui.page.reload();
  await shows(await ui.tab("State"), "1 object", "terraform_data.b");
  await ui.page.goBack();
  await ui.holds(pet(3));
  await shows(ui.plan, "1 to destroy", "random_pet.a");
  assert.equal(await savedCount(ui), 2);
});

pageTest("a loose file that overwrites typed text leaves that version in Saved work", async (ui) => {
  await ui.write("# typed\n");
  await ui.open({ "main.tf": "# first from disk\n" });
  await shows(ui.notices, "The earlier version is in Saved work");
  await ui.open({ "main.tf": "# second from disk\n" });
  await isSaved(ui, "# second from disk\n");
  await ui.page.reload();
  await ui.holds("# second from disk\n");
  assert.equal(await savedCount(ui), 2);
  await ui.button(/^# typed/, await savedList(ui)).click();
  await ui.holds("# typed\n");
});

pageTest(
  "a project that is dropped on a lesson opens in the playground, and the lesson keeps its edits",
  async (ui) => {
    await ui.visit("#/learn/values");
    await shows(ui.editor, "minutes");
    await ui.write("# my answer\n");
    await ui.page.evaluate(
      (bytes) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], "project.zip"));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
      },
      [...(await zipOf({ "main.tf": pet(2) }))],
    );
    await ui.button("Open files").waitFor();
    await ui.holds(pet(2));
    await ui.page.goBack();
    await ui.holds("# my answer\n");
  },
);

pageTest("an exported zip restores the steps and the state", async (ui) => {
  await ui.write(pet(2));
  await ui.apply("1 apply");
  await ui.write(pet(3));
  await shows(ui.plan, "2 -> 3");
  const plan = await ui.entry("random_pet.a").innerText();
  await share(ui);
  const [download] = await Promise.all([ui.page.waitForEvent("download"), ui.button("Download zip").click()]);
  await ui.page.keyboard.press("Escape");
  await ui.write("# later\n");
  await ui.open({ "planpad-scenario.zip": await readFile(await download.path()) });
  await ui.holds(pet(3));
  await ui.step("1 apply").waitFor();
  await eventually(async () => assert.equal(await ui.entry("random_pet.a").innerText(), plan));
  await ui.button("Back to my work").click();
  await ui.holds("# later\n");
});

for (const stale of ["opened", "wrote"]) {
  pageTest(`a click in a tab that ${stale} older text does not make that the latest`, async (ui) => {
    await ui.write("# old\n");
    await isSaved(ui, "# old\n");
    const second = await newTab(ui);
    await second.holds("# old\n");
    const [forgotten, used] = stale === "opened" ? [second, ui] : [ui, second];
    // After a reload the first tab writes under a new id, and lets go of the record that the second has open.
    if (stale === "opened") await ui.page.reload();
    await used.holds("# old\n");
    await used.write("# new\n");
    await isSaved(used, "# new\n");
    await forgotten.tab("Cloud");
    await isSaved(forgotten, "Cloud");
    await (await newTab(ui)).holds("# new\n");
  });
}

pageTest("a click in a lesson's forgotten tab does not overwrite later edits", async (ui) => {
  const stored = () => ui.page.evaluate(() => localStorage.getItem("planpad/learn/values") ?? "");
  await ui.visit("#/learn/values");
  await shows(ui.editor, "minutes");
  await ui.write("# old\n");
  await eventually(async () => assert.match(await stored(), /# old/));
  const second = await newTab(ui, ui.page.url());
  await second.holds("# old\n");
  await second.write("# new\n");
  await eventually(async () => assert.match(await stored(), /# new/));
  await ui.tab("State");
  await ui.page.reload();
  await ui.holds("# new\n");
});

pageTest("an edited link does not become the visitor's own work by being looked at", async (ui) => {
  const site = siteOf(ui);
  await ui.write("# mine\n");
  await ui.page.goto(site + THEIRS);
  await ui.holds("# theirs\n");
  await ui.write("# theirs, edited\n");
  await isSaved(ui, "# theirs, edited\n");
  const tab = await newTab(ui, site);
  await ui.page.close();
  await tab.button("Open them").click();
  await tab.holds("# theirs, edited\n");
  await tab.tab("Cloud");
  await isSaved(tab, "Cloud");
  await (await newTab(tab, site)).holds("# mine\n");
  await tab.page.goto(site + encodeLink(scenarioOfFiles({ "main.tf": "# another\n" })));
  await tab.button("Back to my work").click();
  await tab.holds("# mine\n");
});

pageTest("a minimised result is saved, and Back leads to the original", async (ui) => {
  const [original, smallest] = [`${pet(2)}locals {\nbroken = var.missing\n}\n`, "locals {\nbroken = var.missing\n}\n"];
  await ui.write(original);
  await share(ui);
  await ui.button("Minimise…").click();
  await ui.button("Minimise", ui.page.getByRole("dialog", { name: "Minimise" })).click();
  await ui.button("Open the result").click();
  await ui.holds(smallest);
  await isSaved(ui, smallest);
  await ui.page.goBack();
  await ui.holds(original);
  await ui.page.goForward();
  await ui.holds(smallest);
  assert.equal(await savedCount(ui), 2);
});

pageTest("Back after Share leads to the work itself, and the same link, pasted later, to what it holds", async (ui) => {
  const site = siteOf(ui);
  await ui.write(pet(2));
  const link = await share(ui);
  await ui.page.keyboard.press("Escape");
  await ui.page.goto(site + THEIRS);
  await ui.holds("# theirs\n");
  await ui.page.goBack();
  await ui.holds(pet(2));
  await ui.page.getByRole("link", { name: "Learn" }).click();
  await ui.page.getByRole("link", { name: "Back to playground" }).click();
  await ui.write(pet(3));
  await isSaved(ui, pet(3));
  await ui.page.goBack();
  await ui.page.goBack();
  await eventually(async () => assert.equal(ui.page.url(), site));
  await ui.holds(pet(3));
  await eventually(async () => assert.equal(await savedCount(ui), 1));
  await ui.page.goto(link);
  await ui.holds(pet(2));
});

pageTest("a lesson that was shared is still there after a reload and after Back", async (ui) => {
  const task = ui.page.getByRole("region", { name: "Task" });
  await ui.visit("#/learn/values");
  await task.waitFor();
  await ui.write("# my answer\n");
  await share(ui);
  await ui.page.reload();
  await task.waitFor();
  await ui.holds("# my answer\n");
  await share(ui);
  await ui.page.keyboard.press("Escape");
  await ui.page.getByRole("link", { name: "Back to playground" }).click();
  await shows(ui.editor, "Add a zone");
  await ui.page.goBack();
  await task.waitFor();
  await ui.holds("# my answer\n");
  assert.equal(new URL(ui.page.url()).hash, "#/learn/values");
});

pageTest("a link whose start was changed opens or says why not", async (ui) => {
  const site = siteOf(ui);
  const visit = async (fragment: string) => {
    await ui.page.goto("about:blank");
    await ui.page.goto(site + fragment);
  };
  for (const start of ["#S1.", "#s1%2E", "#s1%252e"]) {
    await visit(THEIRS.replace("#s1.", start));
    await ui.holds("# theirs\n");
  }
  await visit(THEIRS.toUpperCase());
  await shows(ui.notices, "is damaged");
  await visit(THEIRS.replace("#s1.", "#1."));
  await shows(ui.notices, "not a Planpad link");
});

pageTest("a double click counts once", async (ui) => {
  // The second click comes when the first has had its effect.
  const doubleClick = async (name: string, effect: () => Promise<unknown>) => {
    await ui.button(name).click();
    await effect();
    await ui.page.mouse.down({ clickCount: 2 });
    await ui.page.mouse.up({ clickCount: 2 });
  };
  await ui.write(pet(2));
  await doubleClick("Apply", () => ui.step("1 apply").waitFor());
  await shows(await ui.type("1 + 1"), "2");
  assert.equal(await stepCount(ui), 1);
  await ui.create("other.tf", "# other");
  await doubleClick("Delete file", () => ui.holds(pet(2)));
  await ui.holds(pet(2));
});

pageTest("an input changed while visiting a step is kept in a branch", async (ui) => {
  const input = ui.plan.getByRole("textbox", { name: /var\.n/ });
  await ui.write('variable "n" {}\nresource "random_pet" "a" { length = var.n }\n');
  await input.fill("2");
  await ui.apply("1 apply");
  await input.fill("3");
  await ui.step("1 apply").check();
  await input.fill("4");
  const branch = ui.timeline.getByRole("combobox", { name: "Branch" });
  await branch.selectOption("0");
  await shows(ui.plan, "2 -> 3");
  await branch.selectOption("1");
  await shows(ui.plan, "2 -> 4");
});
