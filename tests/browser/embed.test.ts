import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { decodeLink, encodeLink, parseScenario } from "../../wasm/js/scenario/index.js";
import { embedSnippets } from "../../web/embed/snippets.js";
import { hostTest, plans, retype, type Visit } from "./hosts.js";

const output = (value: string | number) => `output "o" { value = "${value}" }`;
const PET = (length: number) => `resource "random_pet" "a" {\n  length = ${length}\n}`;
const STORY = parseScenario(`-- main.tf --\n${PET(1)}\n$ apply\n-- main.tf --\n${PET(3)}\n\n# </pre> & <b>\n`);

async function visit({ page, site, other }: Visit, body: string, attributes = "defer") {
  other.pages["index.html"] = `<!doctype html><script ${attributes} src="${site.url}embed.js"></script><body>${body}`;
  await page.goto(other.url);
  return page.locator("plan-pad");
}

hostTest(
  "20 embeds on another origin share one download and one worker, and each keeps its own answers",
  async (hosts) => {
    const examples = Array.from({ length: 20 }, (_, at) => `locals { n = ${at} }\n${output(`number ${at}.`)}`);
    const pads = await visit(hosts, examples.map((text) => `<plan-pad><pre>${text}</pre></plan-pad>`).join(""));
    for (const at of examples.keys()) {
      await pads.nth(at).scrollIntoViewIfNeeded();
      await plans(pads.nth(at), `number ${at}.`);
    }
    assert.equal(hosts.site.asked.filter((name) => name.includes("/engine.wasm")).length, 1);
    assert.equal(hosts.page.workers().length, 1);

    await retype(pads.nth(7), output("edited"));
    await plans(pads.nth(7), "edited");
    await pads.nth(2).getByRole("button", { name: "Text", exact: true }).click();
    await plans(pads.nth(2), /Changes to Outputs.*number 2\./s);
    await pads.nth(11).getByRole("tab", { name: "Console" }).click();
    await pads.nth(11).getByRole("textbox", { name: "Expression" }).fill("local.n * 101");
    await hosts.page.keyboard.press("Enter");
    await pads.nth(11).getByText("1111").waitFor();
  },
);

hostTest(
  "nothing but the loader is fetched until an example nears the viewport, and it never scrolls the page",
  async (hosts) => {
    const pad = await visit(
      hosts,
      `<div style="height: 5000px"></div><plan-pad><pre>${output("far")}</pre></plan-pad>`,
    );
    await hosts.page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 300))));
    assert.deepEqual(hosts.site.asked, ["embed.js"]);
    assert.ok(await pad.locator("pre").isVisible());
    await hosts.page.evaluate(() => scrollTo(0, 4000));
    await plans(pad, "far");
    assert.equal(await hosts.page.evaluate(() => scrollY), 4000);
  },
);

hostTest(
  "without JavaScript the code is there to read",
  async (hosts) => {
    await visit(hosts, `<plan-pad><pre hidden>set-up</pre><pre>${output("a")}</pre></plan-pad>`);
    assert.equal(await hosts.page.locator("body").innerText(), output("a"));
  },
  { javaScriptEnabled: false },
);

hostTest("a module script works, for elements that are added, moved and changed later", async (hosts) => {
  const pad = await visit(hosts, "<main></main><aside></aside>", 'type="module"');
  await hosts.page.evaluate((text) => {
    const added = document.createElement("plan-pad");
    document.querySelector("main")?.append(added);
    added.append(Object.assign(document.createElement("pre"), { textContent: text }));
  }, output("late"));
  await plans(pad, "late");
  await retype(pad, output("edited"));
  await pad.evaluate((element) => document.querySelector("aside")?.append(element));
  await plans(pad, "edited");
  await pad.evaluate((element, text) => element.firstChild?.firstChild?.replaceWith(text), output("another"));
  await plans(pad, "another");
});

hostTest(
  "files, hidden set-up and earlier steps make one example, which resets and opens in the playground",
  async (hosts) => {
    const pad = await visit(
      hosts,
      `<plan-pad>
      <pre hidden>locals { greeting = "hello" }</pre>
      <pre hidden>${PET(1)}\n$ apply</pre>
      <pre data-file="main.tf">${PET(2)}</pre>
      <div data-file="outputs.tf"><pre><code>${output("${local.greeting}")}</code><button>Copy</button></pre></div>
    </plan-pad>`,
    );
    await plans(pad, /forces replacement.*"hello"/s);
    assert.deepEqual(await pad.locator(".file-tabs button").allInnerTexts(), ["main.tf", "outputs.tf"]);
    const { height } = (await pad.boundingBox()) ?? assert.fail();
    await retype(pad, `${"\n".repeat(30)}nonsense`);
    await pad.getByRole("region", { name: "Problems" }).getByText("1 error").waitFor();
    assert.equal((await pad.boundingBox())?.height, height);

    await pad.getByRole("button", { name: "Reset" }).click();
    await plans(pad, /length\s+= 1 -> 2/);
    await retype(pad, PET(5));
    const [playground] = await Promise.all([
      hosts.page.context().waitForEvent("page"),
      pad.getByRole("link", { name: "Open in playground" }).click(),
    ]);
    await plans(playground, /length\s+= 1 -> 5.*"hello"/s);
  },
);

hostTest("Open in playground carries a stand-in for a masked input", async (hosts) => {
  const pad = await visit(hosts, '<plan-pad><pre>variable "pin" { sensitive = true }</pre></plan-pad>');
  await pad.locator("input[type=password]").fill("hidden");
  await plans(pad, "No changes");
  const [playground] = await Promise.all([
    hosts.page.context().waitForEvent("page"),
    pad.getByRole("link", { name: "Open in playground" }).click(),
  ]);
  await plans(playground, "No changes");
  assert.equal(decodeLink(playground.url()).steps.find((step) => step.kind === "input")?.value, "xxxxxx");
});

hostTest(
  "attributes choose the panel and forbid edits, and the graph's worker starts across origins",
  async (hosts) => {
    const pad = await visit(hosts, `<plan-pad panel="graph" readonly><pre>${PET(2)}</pre></plan-pad>`);
    await pad
      .getByRole("tabpanel", { name: "Graph" })
      .getByRole("button", { name: /random_pet\.a/ })
      .waitFor();
    await retype(pad, "gone");
    assert.match(await pad.getByRole("textbox", { name: "Editor" }).innerText(), /length = 2/);
    assert.equal(await pad.getByRole("button", { name: "Apply" }).count(), 0);
  },
);

hostTest("a read-only example answers questions in its console, and takes no step", async (hosts) => {
  const pad = await visit(hosts, `<plan-pad panel="console" readonly><pre>${PET(2)}\nlocals {a=1}</pre></plan-pad>`);
  for (const [line, answer] of [
    ["apply", /read-only/],
    ["tofu fmt", /read-only/],
    ["workspace new other", /read-only/],
    ["plan", /1 to add/],
  ] as const) {
    await pad.getByRole("textbox", { name: "Expression" }).fill(line);
    await hosts.page.keyboard.press("Enter");
    await pad.locator(".exchange", { hasText: line }).filter({ hasText: answer }).first().waitFor();
  }
  assert.equal(await pad.getByRole("radio", { name: /^1 /, includeHidden: true }).count(), 0);
  assert.match(await pad.getByRole("textbox", { name: "Editor" }).innerText(), /a=1/);
});

hostTest("a read-only example offers nothing in its State and Cloud tabs that would change it", async (hosts) => {
  const story = `<pre>resource "acme_box" "a" {}\ndata "aws_caller_identity" "me" {}\n$ apply</pre>`;
  const pads = await visit(hosts, `<plan-pad>${story}</plan-pad><plan-pad readonly>${story}</plan-pad>`);
  const offered = async (pad: Locator, tab: string) => {
    await pad.scrollIntoViewIfNeeded();
    await pad.getByRole("tab", { name: tab }).click();
    const panel = pad.getByRole("tabpanel", { name: tab });
    await panel.getByRole("article").filter({ hasText: "acme_box.a" }).waitFor();
    const names = await panel.getByRole("button", { disabled: false }).allInnerTexts();
    // Folds have no text, and the name of a file only opens it.
    return names.filter((name) => name && !name.includes("."));
  };
  const [editable, readOnly] = [pads.first(), pads.last()];
  assert.deepEqual(await offered(editable, "State"), ["Taint", "Replace"]);
  assert.ok((await offered(editable, "Cloud")).includes("Delete"));
  // Replace only sets an option of the plan.
  assert.deepEqual(await offered(readOnly, "State"), ["Replace"]);
  assert.deepEqual(await offered(readOnly, "Cloud"), []);
});

hostTest("neither side's styles or keys leak, and the theme follows the page", async (hosts) => {
  const style = `<style>
    body { letter-spacing: 9px; text-transform: uppercase; --ink: red; font: italic 30px serif }
    button, .tab, div { color: red !important } .dark { background: oklch(20% 0 0); color: white }</style>`;
  const pad = await visit(hosts, `${style}<p class="bar">Host</p><plan-pad><pre>${output("a")}</pre></plan-pad>`);
  await plans(pad, '"a"');
  const tab = pad.getByRole("tab", { name: "Plan" });
  const look = await tab.evaluate((element) => {
    const { letterSpacing, textTransform, color, fontStyle } = getComputedStyle(element.parentElement ?? element);
    return [letterSpacing, textTransform, color, fontStyle];
  });
  assert.deepEqual(look, ["normal", "none", "rgb(29, 34, 48)", "normal"]);
  assert.equal(await hosts.page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length), 1);

  await hosts.page.evaluate(() => addEventListener("keydown", () => (document.title = "heard")));
  await retype(pad, "x");
  assert.equal(await hosts.page.title(), "");

  const paper = async (expected: string) =>
    hosts.page.waitForFunction(([element, colour]) => element && getComputedStyle(element).backgroundColor === colour, [
      await pad.locator(".planpad").elementHandle(),
      expected,
    ] as const);
  await hosts.page.emulateMedia({ colorScheme: "dark" });
  await paper("rgb(255, 255, 255)");
  await hosts.page.evaluate(() => document.body.classList.add("dark"));
  await paper("rgb(22, 24, 29)");
  await pad.evaluate((element) => element.setAttribute("theme", "light"));
  await paper("rgb(255, 255, 255)");
});

hostTest("an example that cannot be read says why, and one that cannot load stays text", async (hosts) => {
  const pad = await visit(hosts, "<plan-pad><pre>-- main.tf --\n$ aply</pre></plan-pad>");
  await pad
    .getByRole("alert")
    .filter({ hasText: /Line 2.*aply/ })
    .waitFor();
  await hosts.page.route("**/engine.wasm*", (route) => route.fulfill({ status: 503 }));
  hosts.site.pages["docs.html"] = `<script src="embed.js"></script><plan-pad><pre>${output("a")}</pre></plan-pad>`;
  await hosts.page.goto(`${hosts.site.url}docs.html`);
  await pad.getByText("could not be loaded").waitFor();
  assert.ok(await pad.locator("pre").isVisible());
});

hostTest("from a host that sends no CORS header, the element falls back on a frame", async (hosts) => {
  hosts.site.headers = {};
  const pad = await visit(hosts, `<plan-pad><pre>${output("framed")}</pre></plan-pad>`);
  await plans(pad.frameLocator("iframe"), "framed");
  assert.ok(!(await pad.locator("pre").isVisible()));
});

hostTest("the element works under the policy that the manual gives", async (hosts) => {
  const from = new URL(hosts.site.url).origin;
  hosts.other.headers["content-security-policy"] =
    `default-src 'self'; script-src ${from} 'wasm-unsafe-eval'; connect-src ${from}; worker-src blob: ${from}`;
  await plans(await visit(hosts, '<plan-pad><pre>resource "aws_vpc" "a" {}</pre></plan-pad>'), "enable_dns_support");
});

hostTest("both snippets play a story as it was shared", async ({ page, site, other }) => {
  const { element, iframe } = await embedSnippets(STORY, site.url);
  other.pages["index.html"] = `<!doctype html>${element}${iframe}`;
  await page.goto(other.url);
  for (const within of [page.locator("plan-pad"), page.frameLocator("body > iframe")]) {
    await plans(within, /length\s+= 1 -> 3/);
    const link = within.getByRole("link", { name: "Open in playground" });
    await link.focus();
    const last = decodeLink((await link.getAttribute("href")) ?? "").steps.at(-1);
    assert.deepEqual(last, { kind: "write", path: "main.tf", content: `${PET(3)}\n\n# </pre> & <b>\n` });
  }
});

hostTest("the iframe form takes its options from its address, and names a cut-off link", async ({ page, site }) => {
  const link = encodeLink(parseScenario(`-- main.tf --\n${PET(1)}\n-- setup.tf --\n$ apply`));
  await page.goto(`${site.url}embed.html?panel=state&readonly&theme=dark&hide=setup.tf${link}`);
  await page.getByRole("tabpanel", { name: "State" }).getByText("random_pet.a").waitFor();
  assert.deepEqual(await page.locator(".file-tabs button").allInnerTexts(), ["main.tf"]);
  assert.equal(await page.locator(".planpad").evaluate((element) => getComputedStyle(element).colorScheme), "dark");
  await page.getByText("Read-only").waitFor();
  await page.goto(`${site.url}embed.html${link.slice(0, -9)}`);
  await page.getByRole("alert").filter({ hasText: "cut off" }).waitFor();
});

hostTest("an embed with a missing module shows what is missing, and no tick", async (hosts) => {
  const pad = await visit(hosts, '<plan-pad><pre>module "a" { source = "acme/a/aws" }</pre></plan-pad>');
  await plans(pad, "Incomplete plan");
  await pad.getByText("Remote module is not available").waitFor();
  assert.equal(await pad.locator(".all-clear").count(), 0);
});
