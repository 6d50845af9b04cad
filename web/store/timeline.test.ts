import assert from "node:assert/strict";
import { test } from "node:test";
import { signal } from "@preact/signals";
import type { Flags } from "./flags.js";
import { Notices } from "./notices.js";
import type { Values } from "./planner.js";
import { Timeline, withWritten } from "./timeline.js";
import { Workspace } from "./workspace.js";

function setUp() {
  const notices = new Notices();
  notices.tell = () => {};
  const workspace = new Workspace({ "main.tf": "" }, notices);
  const settings = {
    now: signal("noon"),
    flags: signal<Flags>([]),
    values: signal<Values>(new Map()),
    env: signal<Values>(new Map()),
  };
  const timeline = new Timeline(workspace, settings, notices);
  const write = (path: string, content: string) => workspace.change(new Map([[path, { content }]]));
  const step = (label: string) => {
    const before = timeline.capture();
    timeline.record({ label, before, after: withWritten(before, { state: label }) });
    write("state", label);
  };
  const labels = () => timeline.branches.value.map(({ steps }) => steps.map(({ label }) => label).join(""));
  return { timeline, settings, write, step, labels, contents: () => Object.fromEntries(workspace.contents.value) };
}

test("an edit after the last step goes on in its branch, unless the present has work of its own", () => {
  const { timeline, write, step, labels, contents } = setUp();
  step("a");
  timeline.go({ index: 0, side: "after" });
  write("main.tf", "first");
  assert.deepEqual([labels(), timeline.visit.value], [["a"], undefined]);
  timeline.go({ index: 0, side: "after" });
  write("main.tf", "second");
  assert.deepEqual(labels(), ["a", "a"]);
  timeline.go(undefined, 0);
  assert.deepEqual(contents(), { "main.tf": "first", state: "a" });
});

test("a step taken from before another is its sibling, and each branch keeps its settings", () => {
  const { timeline, settings, step, labels, contents } = setUp();
  for (const label of "ab") step(label);
  settings.flags.value = ["-destroy"];
  timeline.go({ index: 0, side: "before" });
  assert.deepEqual([contents(), settings.flags.value], [{ "main.tf": "" }, []]);
  timeline.go({ index: 1, side: "before" });
  step("c");
  assert.deepEqual(labels(), ["ab", "ac"]);
  timeline.go(undefined, 0);
  assert.deepEqual([contents().state, settings.flags.value], ["b", ["-destroy"]]);
});
