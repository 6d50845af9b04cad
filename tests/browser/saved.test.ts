import assert from "node:assert/strict";
import { encodeLink, scenarioOfFiles } from "../../wasm/js/scenario/index.js";
import { frozen } from "../frozen/samples.js";
import { eventually, pageTest, shows } from "./playground.js";
import { inFreshProfile, isSaved, newTab, records, savedList, share, siteOf, withoutEngine } from "./visitors.js";

const pet = (length: number) => `resource "random_pet" "a" {\nlength = ${length}\n}\n`;

pageTest("a reload straight after a keystroke keeps the files, the timeline and its branches", async (ui) => {
  await ui.write(pet(2));
  await ui.apply("1 apply");
  await ui.write(pet(3));
  await ui.apply("2 edit, apply");
  await ui.step("1 apply").check();
  await ui.write(pet(4));
  await shows(await ui.tab("State"), "separator");
  const state = /id = "[\w-]+"/.exec((await (await ui.tab("State")).innerText()).replace(/ +/g, " "))?.[0];
  const restore = await withoutEngine(ui);
  await ui.press("ControlOrMeta+End");
  await ui.page.keyboard.type("# last");
  await ui.page.reload();
  await ui.holds(`${pet(4)}# last`);
  await ui.timeline.getByRole("combobox", { name: "Branch" }).selectOption("0");
  await ui.holds(pet(3));
  await ui.step("2 edit, apply").waitFor();
  await ui.timeline.getByRole("combobox", { name: "Branch" }).selectOption("1");

  await restore.engine();
  await ui.page.reload();
  await shows(ui.page.getByRole("tabpanel", { name: "State" }), state ?? assert.fail("no id"));
  await eventually(async () => assert.equal(JSON.parse(await records(ui, "summaries")).length, 1));
  // The restored step is confirmed by running it again, so the link need not hold its state.
  const link = await share(ui);
  assert.ok(link.length < 300, link);
  await inFreshProfile(ui, link, async (receiver) => shows(await receiver.tab("Plan"), "2 -> 4"));
});

pageTest("work survives a crash of its tab", async (ui) => {
  const site = siteOf(ui);
  await ui.write("# before the crash\n");
  await isSaved(ui, "# before the crash\n");
  const session = await ui.page.context().newCDPSession(ui.page);
  session.send("Page.crash").catch(() => undefined);
  await ui.page.waitForEvent("crash");
  await (await newTab(ui, site)).holds("# before the crash\n");
});

pageTest("two tabs that edit the same work each keep their own", async (ui) => {
  await ui.write("# first\n");
  await isSaved(ui, "# first\n");
  const other = await newTab(ui);
  await other.holds("# first\n");
  await other.write("# second tab\n");
  await isSaved(other, "# second tab\n");
  await ui.page.reload();
  await ui.holds("# first\n");
  await ui.write("# first tab\n");
  for (const tab of [ui, other]) await tab.page.reload();
  await ui.holds("# first tab\n");
  await other.holds("# second tab\n");

  const list = await savedList(ui);
  await ui.button("Delete # second tab", list).click();
  await ui.button("Delete for good").click();
  await shows(list, "open in another tab");
});

pageTest("the list opens, starts and deletes workspaces", async (ui) => {
  await ui.write(pet(2));
  await ui.apply("1 apply");
  await ui.button("New workspace", await savedList(ui)).click();
  await shows(ui.editor, "Add a zone");
  await ui.write("# other\n");
  await ui.button(/^random_pet\.a .*1 file · 1 step/, await savedList(ui)).click();
  await ui.holds(pet(2));
  await ui.step("1 apply").waitFor();

  const list = await savedList(ui);
  for (const title of ["# other", "random_pet.a"]) {
    await ui.button(`Delete ${title}`, list).click();
    await ui.button("Delete for good").click();
    await ui.button("Delete for good").waitFor({ state: "detached" });
  }
  await shows(list, "Nothing yet");
  assert.equal(await records(ui, "parts"), "[]");
  await shows(ui.editor, "Add a zone");
});

pageTest("a newer or damaged record is reported, and never overwritten", async (ui) => {
  const summary = { title: "x", files: 1, steps: 0, revision: 1, fromLink: false };
  const cases = { "newer version": { ...summary, version: 3 }, "is damaged": { ...summary, version: 1 } };
  for (const [message, stored] of Object.entries(cases)) {
    const record: [string, unknown] = [message, { ...stored, updated: Date.now() }];
    await records(ui, "parts", [[[message, 0], { branches: "unheard of" }]]);
    await records(ui, "summaries", [record]);
    const tab = await newTab(ui);
    await shows(tab.notices, message);
    await tab.write(`# after ${message}\n`);
    await isSaved(tab, `# after ${message}\n`);
    assert.ok((await records(ui, "summaries")).includes(JSON.stringify(record)));
    assert.ok((await records(ui, "parts")).includes(JSON.stringify([[message, 0], { branches: "unheard of" }])));
    await tab.page.close();
  }
});

pageTest("a full store is reported, keeps the last good save, and recovers", async (ui) => {
  await ui.write("# fits\n");
  await isSaved(ui, "# fits\n");
  await ui.page.evaluate(`{
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
      if (value === "# too much\\n") throw new DOMException("no room", "QuotaExceededError");
      return put.call(this, value, key);
    };
  }`);
  await ui.write("# too much\n");
  await shows(ui.notices, "storage is full");
  await ui.button(/Not saved/).waitFor();
  await (await newTab(ui)).holds("# fits\n");
  await ui.write("# fits again\n");
  await ui.button(/Saved work/).waitFor();
  assert.equal(await ui.notices.innerText(), "");
});

pageTest("a blocked store is reported, and a link still does not cost the work", async (ui) => {
  await ui.page.addInitScript(`for (const name of ["indexedDB", "sessionStorage", "localStorage"]) {
    Object.defineProperty(window, name, { get() { throw new DOMException("denied", "SecurityError"); } });
  }`);
  await ui.page.reload();
  await shows(ui.notices, "storage is blocked");
  await ui.write("# only in memory\n");
  await ui.page.goto(siteOf(ui) + encodeLink(scenarioOfFiles({ "main.tf": "# theirs\n" })));
  await ui.holds("# theirs\n");
  await ui.button("Back to my work").click();
  await ui.holds("# only in memory\n");
});

pageTest("saving goes on after the site's data is cleared", async (ui) => {
  await ui.write(pet(2));
  await ui.apply("1 apply");
  await eventually(async () => assert.match(await records(ui, "parts"), /lineage/));
  await ui.page.evaluate(`new Promise((done) => { indexedDB.deleteDatabase("planpad").onsuccess = done; })`);
  await ui.write(pet(3));
  // The page must be the first to open the new database.
  await (await savedList(ui)).getByRole("listitem").waitFor();
  await eventually(async () => assert.match(await records(ui, "parts"), /lineage/));
  await ui.page.reload();
  await shows(ui.plan, "2 -> 3");
});

pageTest("work from a release with other ids opens as it was, and is shared as it is", async (ui) => {
  const { summary, parts } = frozen("saved-1.json").branched as { summary: unknown; parts: [number, unknown][] };
  const older = (part: unknown) => (typeof part === "string" ? part.replace("kind-falcon", "older-pet") : part);
  await records(
    ui,
    "parts",
    parts.map(([number, part]) => [["old", number], older(part)]),
  );
  await records(ui, "summaries", [["old", summary]]);
  await ui.page.reload();
  await shows(ui.editor, "# branch");
  await shows(ui.page.getByRole("tabpanel", { name: "State" }), "random_pet.a");
  // The sample has files that nothing reads, so the link waits for a decision.
  await ui.button("Share").click();
  await ui.button("Copy Link").click();
  await eventually(async () => assert.match(ui.page.url(), /#s1\./));
  await inFreshProfile(ui, ui.page.url(), async (receiver) => {
    await receiver.step("2 edit, clock").waitFor();
    assert.match(await (await receiver.type("random_pet.a.id")).innerText(), /older-pet/);
    assert.equal(await receiver.notices.innerText(), "");
  });
});
