import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { eventually, pageTest, shows } from "./playground.js";

pageTest("a module is a group around its declarations, and folds into one box", async (ui) => {
  await ui.write('module "net" {\n  source = "./net"\n}\noutput "id" { value = module.net.id }\n');
  await ui.create("net/main.tf", 'resource "terraform_data" "a" {}\noutput "id" { value = terraform_data.a.id }\n');
  const graph = await ui.tab("Graph");
  const inner = await ui.button("module.net.terraform_data.a, create", graph).boundingBox();
  const group = await graph.locator(".group").boundingBox();
  assert.ok(inner && group);
  assert.ok(inner.x > group.x && inner.x + inner.width < group.x + group.width);
  assert.ok(inner.y > group.y && inner.y + inner.height < group.y + group.height);

  await ui.button("Fold module.net").click();
  await ui.button("Unfold module.net, create").waitFor();
  assert.equal(await ui.button(/terraform_data/, graph).count(), 0);
  await ui.button("Unfold module.net, create").click();
  await ui.button(/terraform_data/, graph).waitFor();
});

pageTest("a cycle's edges are marked, and no others", async (ui) => {
  await ui.write("locals {\n  a = [local.b, local.c]\n  b = local.a\n  c = 1\n}\n");
  const graph = await ui.tab("Graph");
  await shows(graph, "Has a cycle");
  await eventually(async () => assert.equal(await graph.locator(".edge.cycle").count(), 2));
  assert.equal(await graph.locator(".edge").count(), 3);
  await ui.button("local.b needs local.a, at main.tf:3", graph).click();
  await ui.selects("local.a");
  await ui.button("local.a needs local.b, at main.tf:2", graph).press("Enter");
  await ui.selects("local.b");
});

pageTest("the cursor marks its box, and a box leads to its source", async (ui) => {
  await ui.write('locals { a = 1 }\n\nresource "terraform_data" "b" {\n  input = local.a\n}');
  const graph = await ui.tab("Graph");
  const marks = (...names: string[]) =>
    eventually(async () => assert.deepEqual(await graph.locator("[aria-current] > title").allTextContents(), names));
  await marks("terraform_data.b, create");
  await ui.button("local.a", graph).click();
  await ui.selects("a");
  await marks("local.a");
  await ui.press("End", "ArrowDown");
  await marks();
});

pageTest("a resource unfolds into its instances", async (ui) => {
  await ui.write('resource "terraform_data" "a" { count = 1 }');
  await ui.apply("1 apply");
  await ui.write('resource "terraform_data" "a" { count = 2 }');
  const graph = await ui.tab("Graph");
  const lists = (...names: string[]) =>
    eventually(async () => assert.deepEqual(await graph.locator(".instance title").allTextContents(), names));
  await ui.button(/Show the instances of terraform_data\.a$/).click();
  await lists("terraform_data.a[0], no change", "terraform_data.a[1], create");
  await ui.button(/Hide the instances of terraform_data\.a$/).click();
  await lists();
});

pageTest("a graph of 200 nodes opens legibly at the cursor, and can show only what is near it", async (ui) => {
  const block = (i: number) => `resource "terraform_data" "r${i}" { input = terraform_data.r${(i - 1) >> 1}.id }`;
  await ui.write(
    ['resource "terraform_data" "r0" {}', ...Array.from({ length: 199 }, (_, i) => block(i + 1))].join("\n"),
  );
  const graph = await ui.tab("Graph");
  await eventually(async () => {
    const [box, area] = [await graph.locator("[aria-current]").boundingBox(), await graph.boundingBox()];
    assert.ok(box && area && box.height > 24);
    assert.ok(box.x > area.x && box.y > area.y && box.y + box.height < area.y + area.height);
  });
  await graph.getByRole("checkbox", { name: "Near cursor" }).check();
  await shows(graph, "8 of 200 declarations");
});

pageTest("the exported SVG stands alone, and a user's text in it is only text", async (ui) => {
  const key = "</text><script>alert(1)</script>&";
  await ui.write(`resource "terraform_data" "a" { for_each = toset(["${key}"]) }\nlocals { b = terraform_data.a }`);
  await ui.tab("Graph");
  await ui.button(/Show the instances of terraform_data\.a$/).click();
  await ui.page.locator(".instance").waitFor();
  const [download] = await Promise.all([ui.page.waitForEvent("download"), ui.button("Export as SVG").click()]);
  const file = await readFile(await download.path(), "utf8");
  assert.doesNotMatch(file, /var\(|color\(|class=|href/);
  const read = await ui.page.evaluate((file) => {
    const svg = new DOMParser().parseFromString(file, "image/svg+xml");
    const texts = [...svg.querySelectorAll("text[fill][font-family]")].map((text) => text.textContent);
    return { texts, strays: svg.querySelectorAll("script, parsererror").length };
  }, file);
  assert.equal(read.strays, 0);
  for (const text of ["terraform_data.a", "local.b", `["${key}"]`]) assert.ok(read.texts.includes(text), text);
});

pageTest("the graph pans, zooms and fits", async (ui) => {
  const graph = await ui.tab("Graph");
  const place = async () => (await ui.button("var.zones").boundingBox()) ?? assert.fail("not drawn");
  const fitted = await place();
  const area = (await graph.boundingBox()) ?? assert.fail("no panel");
  await ui.page.mouse.move(area.x + 20, area.y + 80);
  await ui.page.mouse.down();
  await ui.page.mouse.move(area.x + 70, area.y + 80);
  await ui.page.mouse.up();
  await eventually(async () => assert.equal(Math.round((await place()).x - fitted.x), 50));
  await ui.button("Zoom in").click();
  await eventually(async () => assert.ok((await place()).width > fitted.width * 1.3));
  await ui.button("Fit to view").click();
  await eventually(async () => assert.deepEqual(await place(), fitted));
});

pageTest("an edit that keeps the graph's shape needs no layout", async (ui) => {
  const counted = (n: number) => `resource "terraform_data" "a" { count = ${n} }\n`;
  await ui.write(counted(2));
  await ui.tab("Graph");
  await ui.button("terraform_data.a, create, 2 instances").waitFor();
  const worker = ui.page.workers().find((worker) => worker.url().includes("layout")) ?? assert.fail("no worker");
  await worker.evaluate("self.asked = 0; self.addEventListener('message', () => self.asked++)");
  await ui.write(counted(3));
  await ui.button("terraform_data.a, create, 3 instances").waitFor();
  assert.equal(await worker.evaluate("self.asked"), 0);
  await ui.write(`${counted(3)}locals { b = 1 }`);
  await ui.button("local.b").waitFor();
  assert.equal(await worker.evaluate("self.asked"), 1);
});
