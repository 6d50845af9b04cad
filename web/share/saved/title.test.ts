import assert from "node:assert/strict";
import { test } from "node:test";
import { titleOf } from "./title.js";

test("a title names the first blocks, and not what only looks like one", () => {
  const decoy = 'locals {\n  a = <<EOT\nresource "no" "no" {}\nEOT\n}\n/*\nmodule "no" {}\n*/\n';
  const blocks = 'resource "a_b" "c" {}\n  module m {}\nresource "a_b" "d" {}\nresource "a_b" "e" {}\n';
  assert.equal(titleOf(decoy + blocks), "a_b.c, module.m, a_b.d");
  assert.equal(titleOf('resource "a_b" "unfinished" {\n  x = ['), "a_b.unfinished");
});

test("without such a block, the title is the first line", () => {
  assert.equal(titleOf("\r\n  # notes\r\nlocals {}"), "# notes");
  assert.equal(titleOf(" \n"), "");
});
