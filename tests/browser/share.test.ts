import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { deflateRawSync } from "node:zlib";
import { strFromU8, unzipSync } from "fflate";
import { encodeLink, parseScenario, scenarioOfFiles } from "../../wasm/js/scenario/index.js";
import { frame } from "../../wasm/js/scenario/link.js";
import { eventually, type Playground, pageTest, shows } from "./playground.js";
import { inFreshProfile, share, siteOf, withoutEngine } from "./visitors.js";

const pet = (length: number) => `resource "random_pet" "a" {\nlength = ${length}\n}\n`;
const SERVER = `variable "size" {}\nresource "aws_instance" "web" {\nami = "ami-12345678"\ninstance_type = var.size\n}\n`;
const STORY = parseScenario(`-- main.tf --\n${pet(2)}$ apply\n-- main.tf --\n${pet(3)}`);

async function seenBy(ui: Playground) {
  await shows(ui.problems, "No problems");
  const steps = await ui.timeline.getByRole("radiogroup").innerText();
  await shows(await ui.tab("State"), "random_pet.a");
  const state = await (await ui.tab("State")).textContent();
  await ui.tab("Plan");
  await ui.button("Text", ui.plan).click();
  await shows(ui.plan, "Plan:");
  return { steps, state, plan: await ui.plan.locator("pre").allTextContents(), text: await ui.text() };
}

pageTest(
  "a three-step story reaches a fresh profile with the same plan, ids and timeline",
  async (ui) => {
    await ui.write(SERVER + pet(2));
    await ui.plan.getByRole("textbox", { name: /size/ }).fill("t3.micro");
    await shows(ui.plan, "2 to add");
    await ui.apply("1 apply");
    await ui.write(SERVER + pet(3));
    await ui.apply("2 edit, apply");
    await ui.button(/^Delete/, await ui.row("Cloud", /aws_instance/)).click();
    await ui.step("3 cloud delete").waitFor();
    await ui.write(SERVER + pet(4));
    await ui.type("tofu taint random_pet.a");
    await ui.tab("Graph");

    const link = await share(ui);
    await shows(ui.page.getByRole("dialog", { name: "Share" }), "Link copied.");
    assert.equal(await ui.page.evaluate(() => navigator.clipboard.readText()), link);
    await ui.page.keyboard.press("Escape");
    const sent = await seenBy(ui);
    assert.match(sent.plan.join(), /id +=\s"\w+-\w+-\w+" -> \(known after apply\)/);
    await inFreshProfile(ui, link, async (receiver) => {
      await receiver.page.getByRole("tab", { name: "Graph", selected: true }).waitFor();
      assert.deepEqual(await seenBy(receiver), sent);
      assert.equal(await receiver.notices.innerText(), "");
      assert.equal(receiver.page.url(), link);
    });
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

pageTest("a link to a panel that this release lacks shows the plan", async (ui) => {
  const link = siteOf(ui) + encodeLink({ ...scenarioOfFiles({ "main.tf": pet(2) }), tab: "Costs" });
  await inFreshProfile(ui, link, async (receiver) => {
    await receiver.page.getByRole("tab", { name: "Plan", selected: true }).waitFor();
    await shows(receiver.plan, "1 to add");
  });
});

pageTest("a link keeps the seed, the clock, the options, the open file and the step on screen", async (ui) => {
  const text = `$ seed 7\n$ clock 2030-05-06T00:00:00Z\n$ env TF_VAR_n=5
-- main.tf --\nvariable "n" { default = 1 }\nresource "time_static" "t" {}
-- other.tf --\nresource "random_pet" "a" { length = var.n }
$ apply\n$ clock 2031-01-01T00:00:00Z\n$ options -destroy\n$ open other.tf`;
  const link = siteOf(ui) + encodeLink(parseScenario(text));
  await ui.page.goto(link);
  await shows(ui.plan, "2 to destroy");
  await shows(ui.plan, "2030-05-06T00:00:00Z");
  await ui.step("1 apply").check();
  await ui.button("Before").click();
  await shows(ui.plan, "2 to add");
  await inFreshProfile(ui, await share(ui), async (receiver) => {
    await shows(receiver.plan, "2 to add");
    await shows(receiver.editor, "random_pet");
    await receiver.step("now").check();
    await shows(receiver.plan, "2 to destroy");
    await shows(await receiver.tab("Cloud"), "2031-01-01T00:00:00Z");
    await ui.page.keyboard.press("Escape");
    await ui.step("now").check();
    assert.deepEqual(await seenBy(receiver), await seenBy(ui));
  });
});

pageTest("a link opens before the engine does, and what is typed meanwhile survives a reload", async (ui) => {
  const restore = await withoutEngine(ui);
  await ui.page.goto("about:blank");
  await ui.page.goto(restore.site + encodeLink(STORY));
  await ui.holds(pet(3));
  await shows(ui.plan, "The engine stopped");
  await ui.write(pet(4));
  await ui.holds(pet(4));
  await ui.page.reload();
  await ui.holds(pet(4));
  await inFreshProfile(ui, await share(ui), (receiver) => shows(receiver.plan, "2 -> 4"));
  await restore.engine();
  await ui.page.reload();
  await shows(ui.plan, "2 -> 4");
  await ui.step("1 apply").waitFor();
});

pageTest("links pasted into an open tab never cost the visitor's own work", async (ui) => {
  const site = siteOf(ui);
  await ui.write("# mine\n");
  await ui.page.goto(site + encodeLink(STORY));
  await shows(ui.plan, "2 -> 3");
  await ui.write(pet(5));
  await eventually(async () => assert.equal(ui.page.url(), `${site}#edited`));
  await ui.page.reload();
  await shows(ui.plan, "2 -> 5");
  await ui.page.goto(site + encodeLink(scenarioOfFiles({ "b.tf": "# second\n" })));
  await ui.holds("# second\n");
  assert.equal(await ui.timeline.getByRole("radio").count(), 1);
  await ui.page.goBack();
  await ui.holds(pet(5));
  await ui.page.goBack();
  await ui.holds("# mine\n");
  await ui.page.goto(site + encodeLink(STORY));
  await ui.holds(pet(3));
  await ui.button("Back to my work").click();
  await ui.holds("# mine\n");
  assert.equal(ui.page.url(), site);
});

pageTest("a link that cannot be opened says why, and leaves the work on screen", async (ui) => {
  const [site, link] = [siteOf(ui), encodeLink(STORY)];
  await ui.write("# mine\n");
  const broken = {
    "is cut off": link.slice(0, -9),
    "is damaged": link.slice(0, 30) + (link[30] === "a" ? "b" : "a") + link.slice(31),
    "newer version": link.replace("#s1", "#s3"),
  };
  for (const [message, fragment] of Object.entries(broken)) {
    await ui.page.goto(site + fragment);
    await shows(ui.notices, message);
    await ui.page.reload();
    await shows(ui.notices, message);
    await ui.holds("# mine\n");
  }
});

pageTest("a link that inflates too far is refused, and one with a bottomless path opens", async (ui) => {
  await ui.write("# mine\n");
  await ui.visit(frame(deflateRawSync(Buffer.alloc(40 << 20, "\n"), { level: 1 })));
  await shows(ui.notices, "too large", "32 MB");
  await ui.holds("# mine\n");
  await ui.visit(encodeLink(scenarioOfFiles({ "main.tf": pet(2), [`${"a/".repeat(50_000)}deep.txt`]: "" })));
  await shows(ui.page.getByRole("navigation", { name: "File tree" }), "deep.txt");
  await shows(ui.plan, "1 to add");
});

pageTest("a step that this release answers differently is pointed out", async (ui) => {
  await ui.page.goto(siteOf(ui) + encodeLink(parseScenario(`-- main.tf --\n${pet(2)}$ apply\n$ gave other`)));
  await shows(ui.notices, "Step 1 comes out differently");
});

pageTest("the address holds the link only until the next edit", async (ui) => {
  const site = siteOf(ui);
  await ui.write(pet(2));
  await share(ui);
  await ui.page.reload();
  await ui.holds(pet(2));
  await ui.write(pet(3));
  await eventually(async () => assert.equal(ui.page.url(), site));
  await ui.page.goto("about:blank");
  await ui.page.goto(site);
  await ui.holds(pet(3));
});

pageTest("the dialog warns of credentials, also in earlier steps, and gives each export", async (ui) => {
  await ui.write('output "password" {\nvalue = { password = "correct horse" }\n}\n');
  await ui.apply("1 apply");
  await ui.write(pet(2));
  const link = await share(ui);
  const dialog = ui.page.getByRole("dialog", { name: "Share" });
  await shows(dialog.getByRole("alert"), "credentials", "main.tf:2, as it was at an earlier step");
  const holds = (name: string, ...parts: string[]) =>
    eventually(async () => {
      const text = await dialog.getByRole("textbox", { name }).inputValue();
      for (const part of parts) assert.ok(text.includes(part), `expected ${part} in: ${text}`);
    });
  await holds("Markdown", link, pet(2).split("\n")[0] ?? "", "tofu apply", "1 to add", "not of OpenTofu");
  await holds("Element", "<plan-pad", "embed.js");
  await holds("Iframe", "<iframe");
  const [download] = await Promise.all([ui.page.waitForEvent("download"), ui.button("Download zip").click()]);
  const entries = unzipSync(await readFile(await download.path()));
  assert.equal(strFromU8(entries["files/main.tf"] ?? new Uint8Array()), pet(2));
  assert.match(strFromU8(entries["replay.sh"] ?? new Uint8Array()), /^(?!.*Type yes).*tofu apply/s);
});

pageTest("minimising opens the result beside the original", async (ui) => {
  const original = `${pet(2)}locals {\nfine = 1\nbroken = var.missing\n}\n`;
  await ui.page.goto(siteOf(ui) + encodeLink(scenarioOfFiles({ "main.tf": original, "notes.md": "hello\n" })));
  await ui.holds(original);
  await ui.button("Share").click();
  await ui.page.getByRole("checkbox", { name: "Put back notes.md" }).check();
  await ui.button("Minimise…").click();
  const dialog = ui.page.getByRole("dialog", { name: "Minimise" });
  await ui.button("Minimise", dialog).click();
  await shows(dialog, "Done: 3 of 8 lines, 1 of 2 files");
  await ui.button("Open the result").click();
  await ui.holds("locals {\nbroken = var.missing\n}\n");
  await ui.button("Back to my work").click();
  await ui.holds(original);
});

pageTest("an example is shared, minimised and copied to the playground beside the visitor's work", async (ui) => {
  const site = siteOf(ui);
  await ui.write("# mine\n");
  await ui.page.goto(`${site}#/examples/index-shift`);
  await shows(ui.editor, "var.users");
  await shows(ui.plan, "to destroy");
  const text = await ui.text();
  await inFreshProfile(ui, await share(ui), async (receiver) => {
    await receiver.holds(text);
    await shows(receiver.plan, "to destroy");
  });
  await ui.button("Minimise…").click();
  await ui.button("Minimise", ui.page.getByRole("dialog")).click();
  await ui.button("Open the result").click();
  await ui.button("Back to my work").click();
  await ui.holds("# mine\n");

  await ui.page.goto(`${site}#/examples/index-shift`);
  await share(ui);
  await ui.page.keyboard.press("Escape");
  await ui.button("Copy to the playground").click();
  await ui.button("Back to my work").waitFor();
  await ui.holds(text);
  await ui.button("Back to my work").click();
  await ui.holds("# mine\n");
});
