// Secrets and unread files stay out of every way of sharing, until the user puts them back.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { strFromU8, unzipSync } from "fflate";
import { decodeLink, encodeLink, parseScenario, printScenario } from "../../wasm/js/scenario/index.js";
import { eventually, type Playground, pageTest, shows } from "./playground.js";
import { inFreshProfile, share, siteOf, withoutEngine } from "./visitors.js";

const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };
const main = (more = "") =>
  `variable "pin" {\nsensitive = true\n}\nresource "terraform_data" "a" {\ninput = var.pin\n}\n${more}`;
const STORY = `-- main.tf --\n${main()}-- .env --\nTOKEN=hidden-file\n$ input pin=hidden-first\n$ apply\n$ input pin=hidden-second`;

const dialogOf = (ui: Playground) => ui.page.getByRole("dialog", { name: "Share" });
const field = (ui: Playground, name: string) => dialogOf(ui).getByRole("textbox", { name }).inputValue();
const clipboard = (ui: Playground) => ui.page.evaluate(() => navigator.clipboard.readText());
const notationOf = (link: string) => printScenario(decodeLink(link));

/** Opens a story and edits it, so that the address no longer holds it. */
async function workOn(ui: Playground, story: string, edited: string): Promise<string> {
  await ui.page.goto(siteOf(ui) + encodeLink(parseScenario(story)));
  await ui.step("1 apply").waitFor();
  await ui.write(edited);
  await eventually(async () => assert.doesNotMatch(ui.page.url(), /#s1/));
  return ui.page.url();
}

async function zipOf(ui: Playground): Promise<Record<string, string>> {
  const [download] = await Promise.all([ui.page.waitForEvent("download"), ui.button("Download zip").click()]);
  const entries = Object.entries(unzipSync(await readFile(await download.path())));
  return Object.fromEntries(entries.map(([path, bytes]) => [path, strFromU8(bytes)]));
}

pageTest(
  "nothing is copied before the user decides, and no export holds a secret",
  async (ui) => {
    const address = await workOn(ui, STORY, main('output "o" {\nvalue = nonsensitive(var.pin)\n}\n'));
    await ui.page.evaluate(() => navigator.clipboard.writeText("untouched"));
    await ui.button("Share").click();
    await shows(dialogOf(ui), "Replaced by stand-ins", "var.pin", "Left out", ".env", "What goes in: 1 file");
    await eventually(async () => assert.match(await field(ui, "Markdown"), /1 to change/));
    assert.deepEqual([ui.page.url(), await clipboard(ui)], [address, "untouched"]);

    const link = await field(ui, "Link");
    const zip = await zipOf(ui);
    const iframe = (await field(ui, "Iframe")).match(/#s1\.\w+/)?.[0] ?? "";
    const texts = [notationOf(link), notationOf(iframe), await field(ui, "Markdown"), await field(ui, "Element")];
    for (const text of [...texts, ...Object.values(zip)]) assert.doesNotMatch(text, /hidden-/);
    assert.match(zip["files/terraform.tfstate"] ?? "", /xxxxxx-xxxxx/);
    assert.equal(zip["planpad.scenario"], notationOf(link));

    await ui.button("Copy Link").click();
    await shows(dialogOf(ui), "Link copied.");
    assert.deepEqual([ui.page.url(), await clipboard(ui)], [link, link]);
    await inFreshProfile(ui, link, async (receiver) => {
      await shows(receiver.plan, "1 to change");
      assert.equal(await receiver.notices.innerText(), "");
    });
    await ui.page.reload();
    await shows(ui.plan, "hidden-second");
  },
  CLIPBOARD,
);

pageTest(
  "each can be put back, and taken out again",
  async (ui) => {
    await workOn(ui, STORY, main("\n"));
    await ui.button("Share").click();
    const box = dialogOf(ui).getByRole("checkbox", { name: "Put back var.pin" });
    await box.check();
    await ui.button("Copy Link").click();
    await shows(dialogOf(ui), "Link copied.");
    assert.deepEqual(notationOf(await clipboard(ui)).match(/hidden-\w+/g), ["hidden-first", "hidden-second"]);

    await box.uncheck();
    await dialogOf(ui).getByRole("checkbox", { name: "Put back .env" }).check();
    assert.deepEqual(notationOf(await field(ui, "Link")).match(/hidden-\w+/g), ["hidden-file"]);
    assert.doesNotMatch(ui.page.url(), /#s1/);
  },
  CLIPBOARD,
);

pageTest("an export of an earlier step hides what only a later step marks", async (ui) => {
  await workOn(ui, STORY.replace("sensitive = true", ""), main());
  await ui.step("1 apply").check();
  await ui.button("Share").click();
  const zip = await zipOf(ui);
  assert.doesNotMatch(zip["files/main.tf"] ?? "sensitive", /sensitive/);
  for (const text of Object.values(zip)) assert.doesNotMatch(text, /hidden-/);
});

pageTest("a minimised result has the stand-in, even where the mark is cut", async (ui) => {
  await workOn(ui, STORY, main("\n"));
  await shows(ui.plan, "1 to change");
  await ui.button("Share").click();
  await ui.button("Minimise…").click();
  await ui.button("Minimise", ui.page.getByRole("dialog", { name: "Minimise" })).click();
  await ui.button("Open the result").click();
  await eventually(async () => assert.doesNotMatch(await ui.text(), /sensitive/));
  await shows(ui.plan, "1 to change");
  assert.doesNotMatch(notationOf(await share(ui)), /hidden-/);
});

pageTest("without the engine, values are shared only on request", async (ui) => {
  const { site } = await withoutEngine(ui);
  await ui.page.goto("about:blank");
  await ui.page.goto(site + encodeLink(parseScenario(STORY)));
  await shows(ui.plan, "The engine stopped");
  await ui.write(main("\n"));
  await ui.button("Share").click();
  await shows(dialogOf(ui), "could not be checked for secrets");
  assert.equal(
    await dialogOf(ui)
      .getByRole("textbox", { name: /^(?!Note)/ })
      .count(),
    0,
  );
  assert.doesNotMatch(ui.page.url(), /#s1/);
  await ui.button("Share it unchecked").click();
  assert.match(notationOf(await field(ui, "Link")), /hidden-second/);
});
