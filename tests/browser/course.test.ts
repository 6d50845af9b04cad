// Other people's courses: opened from an address, a zip or a link, taken to the end, and written in the page.
import assert from "node:assert/strict";
import fs from "node:fs";
import { strToU8, zipSync } from "fflate";
import { hostTest } from "./hosts.js";
import { outsideTest } from "./outside.js";
import { Playground, pageTest, shows } from "./playground.js";

const FOLDER = new URL("course/", import.meta.url);
const COURSE = Object.fromEntries(
  fs.readdirSync(FOLDER).map((name) => [name, fs.readFileSync(new URL(name, FOLDER), "utf8")]),
);
const named = (value: string) => `variable "name" { default = "Shop" }\noutput "name" { value = ${value} }`;

const link = (ui: Playground, name: string | RegExp) => ui.page.getByRole("link", { name, exact: true });
const task = (ui: Playground) => ui.page.getByRole("region", { name: "Task" });
const main = (ui: Playground) => ui.page.getByRole("main");

hostTest(
  "a course in a folder of the site is taken to the end, and runs and loads nothing of its own",
  async ({ page, site }) => {
    for (const [name, text] of Object.entries(COURSE))
      site.pages[`courses/acme/${name}`] = `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    const ui = new Playground(page);
    await page.goto(`${site.url}#/open-course/courses/acme/`);
    await shows(main(ui), "Names at Acme", "0 of 3 solved", "<script>");
    assert.equal(await page.locator('main img, main script, [href^="javascript"]').count(), 0);
    await link(ui, "Start the course").click();
    await link(ui, "lower case").click();
    await shows(task(ui), "Give the name in lower case.");
    await ui.write(named('"shop"'));
    await shows(task(ui), "Not yet.", 'should be "blog"');
    await ui.write(named("lower(var.name)"));
    await link(ui, "Next: A prefix").click();
    await shows(task(ui), "Put acme- before");
    await ui.write(named('format("acme-%s", var.name)'));
    await link(ui, "Next: Keep the pet").click();
    await ui.step("1 apply").waitFor();
    await ui.write('resource "random_pet" "b" {}\nmoved {\nfrom = random_pet.a\nto = random_pet.b\n}');
    await link(ui, "See your progress").click();
    await page.reload();
    await shows(main(ui), "3 of 3 solved");
    assert.equal(await page.title(), "Names at Acme · Planpad");

    await link(ui, "Learn").click();
    await shows(main(ui), "0 of");
    await link(ui, "Names at Acme").click();
    await ui.button("Clear progress").click();
    await ui.button("Delete them").click();
    await shows(main(ui), "0 of 3 solved");
  },
  { viewport: { width: 1280, height: 800 } },
);

hostTest("an address that is not a course says why, and no other site is asked", async ({ page, site, other }) => {
  site.pages["half/course.md"] = COURSE["course.md"];
  for (const [address, words] of [
    ["nowhere/", "nowhere/course.md could not be fetched: the site answered with status 404"],
    ["half/", "status 404"],
    [other.url, "is not on this site"],
    ["http://[", "is not on this site"],
  ]) {
    await page.goto(`${site.url}#/open-course/${address}`);
    await shows(page.getByRole("main"), words);
  }
  assert.deepEqual(other.asked, []);
});

const inFolder = (folder: string) => Object.entries(COURSE).map(([name, text]) => [`${folder}${name}`, text]);
const ON_GITHUB = {
  "acme/lessons": { HEAD: Object.fromEntries(inFolder("")) },
  "acme/all": { main: { ...Object.fromEntries(inFolder("teaching/names/")), "live/main.tf": "" } },
};

outsideTest("a course on GitHub opens after consent, from the top or from a folder", ON_GITHUB, async ({ visit }) => {
  for (const address of ["github.com/acme/lessons", "https://github.com/acme/all/tree/main/teaching/names"]) {
    const ui = await visit("#/learn");
    await ui.page.getByRole("region", { name: "Other courses" }).getByRole("textbox").fill(address);
    await ui.page.keyboard.press("Enter");
    await shows(ui.dialog, "Download from");
    assert.deepEqual(ui.asked, []);
    await ui.agree();
    await ui.button("Start the course").click();
    await shows(main(ui), "Why names matter", "0 of 3 solved");
    await link(ui, "Start the course").click();
    await link(ui, "lower case").click();
    await shows(task(ui), "Give the name in lower case.");
    await ui.write(named("lower(var.name)"));
    await link(ui, "Next: A prefix").waitFor();
  }
});

pageTest("a zip of a course opens, and so does a link to it in another profile", async (ui) => {
  const entries = Object.entries(COURSE).map(([name, text]) => [`acme/${name}`, strToU8(text)]);
  await ui.open({ "acme.zip": zipSync(Object.fromEntries(entries)) });
  await shows(ui.page.getByRole("region", { name: "Course" }), "Names at Acme", "4 lessons");
  await ui.button("Share").click();
  const address = await ui.page.getByRole("textbox", { name: "Link" }).inputValue();

  const context = await ui.page.context().browser().newContext({ serviceWorkers: "block" });
  const receiver = new Playground(await context.newPage());
  await receiver.page.goto(address);
  await receiver.button("Start the course").click();
  await shows(main(receiver), "Why names matter", "0 of 3 solved");
  await context.close();
});

pageTest("an author writes a lesson in the page, is told of its faults, and tries it", async (ui) => {
  await link(ui, "Learn").click();
  await ui.button("Write a course").click();
  const panel = ui.page.getByRole("region", { name: "Course" });
  await shows(panel, "all do what the lesson says");
  const lesson = COURSE["2-lower.md"].replace("value = var.name", 'value = "Hello"').replace(/## Refuses.*/s, "");
  await ui.write(lesson.replace("lower(", "upper("));
  await shows(panel, "010-greeting.md:7", "This answer misses a goal");
  await ui.write(lesson.replace('"Hello"', '"Bye"'));
  await shows(panel, "This course cannot be read", "010-greeting.md:9", "fits in 0 places");
  await ui.write(lesson.replace("output.name", "output.greeting"));
  await shows(panel, "all do what the lesson says");
  await ui.button("Try this lesson").click();
  await shows(task(ui), "Give the name in lower case.");
  await ui.write('variable "name" { default = "A" }\noutput "greeting" { value = lower(var.name) }');
  await link(ui, "Back to your files").click();
  await shows(ui.editor, "# Lower case");
});
