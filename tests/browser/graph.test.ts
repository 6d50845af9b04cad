import assert from "node:assert/strict";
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
  assert.equal(Math.round((await place()).x - fitted.x), 50);
  await ui.button("Zoom in").click();
  assert.ok((await place()).width > fitted.width * 1.3);
  await ui.button("Fit to view").click();
  assert.deepEqual(await place(), fitted);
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
