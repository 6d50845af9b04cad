import assert from "node:assert/strict";
import { eventually, pageTest, shows } from "./playground.js";

/** `acme_box` has no mock, so its objects live in the cloud. */
const boxes = (...names: string[]) => `locals { names = ${JSON.stringify(names)} }
resource "acme_box" "b" {
  count = length(local.names)
  name  = local.names[count.index]
}
`;

const CHAIN = `resource "terraform_data" "first" {}
resource "terraform_data" "second" { input = terraform_data.first.id }
resource "terraform_data" "third" { input = terraform_data.second.id }
`;

pageTest("apply, shorten a count list and see the index shift, cause drift, import an object", async (ui) => {
  await ui.write(boxes("ant", "bee", "cat"));
  await ui.apply("1 apply");

  await ui.write(boxes("bee", "cat"));
  await shows(ui.entry("acme_box.b[0]"), '"ant" -> "bee"');
  await shows(ui.entry("acme_box.b[1]"), '"bee" -> "cat"');
  await shows(ui.entry("acme_box.b[2]"), "will be destroyed", "out of range");
  await ui.apply("2 edit, apply");

  const box = (await ui.row("Cloud", /^acme_box /)).filter({ hasText: "acme_box.b[0]" });
  await ui.button("Edit", box).click();
  const attributes = await ui.page.getByRole("textbox", { name: "Attributes" }).inputValue();
  await ui.answer({ Attributes: attributes.replace("bee", "wasp") }, "Save");
  await shows(await ui.tab("Plan"), "1 to change", '"wasp" -> "bee"');
  await ui.apply("4 apply");

  await ui.write(boxes("bee", "cat", "dog"));
  await ui.button("Add an object", await ui.tab("Cloud")).click();
  await ui.answer({ Type: "acme_box", Id: "stray-${1}", Attributes: '{ "name": "dog" }' }, "Add");
  await ui.button("Import").click();
  await ui.answer({}, "Add to imports.tf");
  await ui.holds('import {\n  to = acme_box.b[2]\n  id = "stray-$${1}"\n}\n');
  await shows(ui.plan, "1 to import", "acme_box.b[2] will be imported");
  await ui.apply("6 edit, apply");
  await shows(await ui.row("State", "acme_box.b[2]"), "stray-", '"dog"');
});

pageTest("an object deleted from the cloud is created again, unless the plan does not refresh", async (ui) => {
  await ui.write(boxes("ant"));
  await ui.apply("1 apply");
  const cloud = await ui.tab("Cloud");
  await ui.button("Delete", cloud).click();
  await shows(cloud, "deleted, but still in the state");
  await shows(await ui.tab("Plan"), "acme_box.b[0] will be created");

  await ui.button("Options").click();
  await ui.page.getByRole("checkbox", { name: "-refresh=false" }).check();
  await ui.answer({}, "Set");
  // With no schema, a plan that finds nothing to do is incomplete.
  await shows(ui.plan, "Incomplete plan");

  await ui.button("Remove -refresh=false").click();
  await ui.button("Options").click();
  await ui.page.getByRole("checkbox", { name: "-refresh-only" }).check();
  await ui.answer({}, "Set");
  await shows(ui.plan, "has been deleted");
  await ui.apply("3 apply");
  await shows(await ui.tab("State"), "0 objects");
});

pageTest("a double click on Delete removes one object, though the next takes its place", async (ui) => {
  await ui.write(boxes("ant", "bee", "cat"));
  await ui.apply("1 apply");
  const cloud = await ui.tab("Cloud");
  const deletes = ui.button("Delete", cloud);
  const left = (count: number) => eventually(async () => assert.equal(await deletes.count(), count));
  await left(3);

  // The second click waits for the first to take effect, so that it is sure to land on the next object's button.
  await deletes.first().click();
  await left(2);
  await deletes.first().hover();
  await ui.page.mouse.down({ clickCount: 2 });
  await ui.page.mouse.up({ clickCount: 2 });

  // Steps are taken in order, so a second deletion would come before this one.
  await ui.button("+1 hour").click();
  await shows(cloud, "2026-01-01T01:00:00Z");
  await shows(ui.timeline, "1 apply 2 cloud delete 3 clock");
  await left(2);
});

pageTest("importing to an address with no block generates one, which opens as a file", async (ui) => {
  await ui.write("locals {}\n");
  await ui.button("Add an object", await ui.tab("Cloud")).click();
  await ui.answer({ Type: "acme box", Id: "old" }, "Add");
  await shows(ui.page.getByRole("dialog"), "Give a resource type");
  await ui.answer({ Type: "acme_box", Attributes: "{ size: 7 }" }, "Add");
  await shows(ui.page.getByRole("dialog"), "This is not JSON");
  await ui.answer({ Attributes: '{ "size": 7 }' }, "Add");
  await ui.button("Import").click();
  await ui.answer({ Address: "acme_box.found" }, "Add to imports.tf");
  await shows(ui.plan, "acme_box.found will be imported");

  await ui.button("Write generated.tf").click();
  await shows(ui.editor, 'resource "acme_box" "found"', "size = 7");
  assert.equal(await ui.page.getByRole("region", { name: "Active options" }).count(), 0);
  await ui.apply("3 apply");
  await shows(ui.notices, "1 imported");
});

pageTest("a failed apply says why and keeps its partial state, and the next one fixes it", async (ui) => {
  await ui.write(CHAIN);
  await ui.button("Add a failure", await ui.tab("Cloud")).click();
  await ui.page.getByRole("combobox", { name: "Operation" }).selectOption("create, after the object exists");
  await ui.answer({ Instance: "terraform_data.2nd" }, "Add");
  await shows(ui.page.getByRole("dialog"), "Give the address of an instance");
  await ui.answer({ Instance: "terraform_data . second" }, "Add");

  const graph = await ui.tab("Graph");
  await ui.button("Step through").click();
  await ui.button("Next operation").click();
  await shows(graph.getByRole("status"), "create terraform_data.second fails");
  await ui.button("Next operation").click();
  await shows(graph.getByRole("status"), "never starts");

  await ui.apply("2 apply failed");
  await shows(ui.problems, "1 error", "From step 2", "Simulated failure");
  await shows(await ui.tab("State"), "2 objects", "terraform_data.second tainted");
  await ui.apply("3 apply");
  await shows(await ui.tab("State"), "3 objects");
  await shows(ui.problems, "No problems");
});

pageTest("an object whose delete fails after its replacement exists is marked as deposed", async (ui) => {
  const version = (n: number) =>
    `resource "terraform_data" "a" {\n  triggers_replace = ${n}\n  lifecycle { create_before_destroy = true }\n}\n`;
  await ui.write(version(1));
  await ui.apply("1 apply");
  await ui.write(version(2));
  await ui.button("Add a failure", await ui.tab("Cloud")).click();
  await ui.page.getByRole("combobox", { name: "Operation" }).selectOption("delete");
  await ui.answer({ Instance: "terraform_data.a" }, "Add");
  await ui.apply("3 apply failed");
  await shows(await ui.tab("State"), "2 objects", "terraform_data.a deposed");
});

pageTest("objects outside the cloud say how they drift, and the clock rotates one", async (ui) => {
  await ui.write(`resource "time_rotating" "key" { rotation_days = 7 }
resource "local_file" "note" {
  filename = "note.txt"
  content  = "hello"
}
resource "random_pet" "name" {}
`);
  await ui.apply("1 apply");
  await shows(await ui.row("Cloud", "local_file.note"), "Edit or delete that file");
  await shows(await ui.row("Cloud", "random_pet.name"), "cannot drift");
  await shows(await ui.row("Cloud", "time_rotating.key"), "Move the clock");

  await ui.button("+30 days").click();
  await ui.button("2026-01-31T00:00:00Z").click();
  await ui.answer({ Time: "2026-02-30T00:00:00Z" }, "Set");
  await shows(ui.page.getByRole("dialog"), "Give a time in UTC");
  await ui.answer({ Time: "2026-03-01T12:00:00Z" }, "Set");
  await shows(await ui.tab("Plan"), "time_rotating.key will be created");
  await ui.apply("4 apply");
  await shows(await ui.row("State", "time_rotating.key"), "2026-03-08T12:00:00Z");

  await ui.button("note.txt").click();
  await ui.write("changed");
  await shows(await ui.tab("Plan"), "local_file.note will be created");
  await ui.step("1 apply").click();
  await shows(await ui.tab("Cloud"), "2026-01-01T00:00:00Z");
});

pageTest("an invented value of a data source can be edited and reset", async (ui) => {
  await ui.write(
    'data "aws_caller_identity" "me" {}\noutput "account" { value = data.aws_caller_identity.me.account_id }\n',
  );
  const source = await ui.row("Cloud", "data.aws_caller_identity.me");
  await ui.button("Edit", source).click();
  await ui.answer({ Attributes: '{ "account_id": "424242424242" }' }, "Save");
  await shows(await ui.tab("Plan"), '"424242424242"');
  await ui.tab("Cloud");
  await ui.button("Reset", source).click();
  await shows(source, "invented");
});

pageTest("a change to one object of the cloud leaves the long numbers of another exact", async (ui) => {
  await ui.write('resource "acme_box" "a" { size = 9007199254740993 }\n');
  await ui.apply("1 apply");
  await ui.button("Add an object", await ui.tab("Cloud")).click();
  await ui.answer({ Type: "acme_box", Id: "other" }, "Add");
  await ui.step("2 cloud add").waitFor();
  await ui.button(".planpad/cloud.json").click();
  await shows(ui.editor, '"other"', '"size": 9007199254740993');
});

pageTest("a long number stays exact in both tabs and through the editor", async (ui) => {
  await ui.write('resource "acme_box" "a" { size = 9007199254740993 }\n');
  await ui.apply("1 apply");
  await shows(await ui.row("State", "acme_box.a"), "9007199254740993");
  const box = await ui.row("Cloud", /^acme_box /);
  await ui.button(/^Details of/, box).click();
  await shows(box, '"size": 9007199254740993');
  await ui.button("Edit", box).click();
  const attributes = await ui.page.getByRole("textbox", { name: "Attributes" }).inputValue();
  await ui.answer({ Attributes: attributes.replace("9007199254740993", "9007199254740995") }, "Save");
  await shows(await ui.tab("Plan"), "9007199254740995 -> 9007199254740993");
});

pageTest("a misspelt attribute is refused, and sparse objects import to free addresses with no drift", async (ui) => {
  await ui.write('resource "aws_vpc" "imported" { cidr_block = "10.0.0.0/16" }\n');
  await ui.apply("1 apply");
  const dialog = ui.page.getByRole("dialog");
  for (const n of [2, 3]) {
    await ui.button("Add an object", await ui.tab("Cloud")).click();
    await ui.answer({ Type: "aws_vpc", Id: `vpc-${n}`, Attributes: '{ "cidr_blok": "10.1.0.0/16" }' }, "Add");
    await shows(dialog, "has no attribute cidr_blok", "Did you mean cidr_block?");
    await ui.answer({ Attributes: '{ "cidr_block": "10.1.0.0/16" }' }, "Add");
    await ui.button("Import", await ui.row("Cloud", `aws_vpc vpc-${n}`)).click();
    await shows(dialog, `to = aws_vpc.imported_${n}`);
    await ui.answer({ Address: "aws_vpc.imported" }, "Add to imports.tf");
    await shows(dialog, "The state already has an object at aws_vpc.imported");
    await ui.answer({ Address: `aws_vpc.imported_${n}` }, "Add to imports.tf");
    await shows(ui.plan, `aws_vpc.imported_${n} will be imported`);
  }
});
