import assert from "node:assert/strict";
import { test } from "node:test";
import { Notices } from "./notices.js";
import { Workspace } from "./workspace.js";

function setUp(files: Record<string, string>) {
  const notices = new Notices();
  const workspace = new Workspace(files, notices);
  const takeOffer = () => (notices.shown.value.at(-1)?.action ?? assert.fail("no offer")).run();
  return { workspace, takeOffer, contents: () => Object.fromEntries(workspace.contents.value) };
}

test("renaming a folder moves its files and no others, even into itself", () => {
  const { workspace, contents } = setUp({ "m/main.tf": "a", "m/m/main.tf": "b", "main.tf": "c" });
  workspace.active.value = "m/main.tf";
  assert.equal(workspace.rename("m", "m/m"), undefined);
  assert.deepEqual(contents(), { "m/m/main.tf": "a", "m/m/m/main.tf": "b", "main.tf": "c" });
  assert.equal(workspace.active.value, "m/m/main.tf");
});

test("neither renaming nor creating overwrites a file", () => {
  const { workspace, contents } = setUp({ "a.tf": "a", "b.tf": "b" });
  assert.match(workspace.rename("a.tf", "b.tf") ?? "", /already exists/);
  assert.match(workspace.create("b.tf") ?? "", /already exists/);
  assert.deepEqual(contents(), { "a.tf": "a", "b.tf": "b" });
});

test("undoing a delete over a newer file offers the newer one back", () => {
  const { workspace, takeOffer, contents } = setUp({ "a.tf": "old" });
  workspace.remove("a.tf");
  assert.equal(workspace.active.value, undefined);
  workspace.change(new Map([["a.tf", { content: "new" }]]));
  takeOffer();
  assert.deepEqual(contents(), { "a.tf": "old" });
  takeOffer();
  assert.deepEqual(contents(), { "a.tf": "new" });
});
