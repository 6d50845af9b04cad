import assert from "node:assert/strict";
import { test } from "node:test";
import { parseAddress } from "./address.js";
import { addressIn } from "./wanted.js";

test("an address is read in each form that people copy", () => {
  const forms: [string, string | undefined, string][] = [
    [" https://www.github.com/a/b.c/?tab=readme#top\n", undefined, ""],
    ["a/b.c", undefined, ""],
    ["git@github.com:a/b.c.git", undefined, ""],
    ["git::https://github.com/a/b.c.git//envs/dev?ref=v1.2.0", "v1.2.0", "envs/dev"],
    ["github.com/a/b.c/tree/main/day%201", "main", "day 1"],
    ["https://github.com/a/b.c/blob/main/main.tf#L3", "main", "main.tf"],
    ["https://github.com/a/b.c/releases/tag/v2.0.0", "v2.0.0", ""],
    ["https://raw.githubusercontent.com/a/b.c/refs/heads/main/x/main.tf", "main", "x/main.tf"],
  ];
  for (const [text, ref, path] of forms) {
    const address = parseAddress(text);
    assert.ok(address && "places" in address, text);
    assert.deepEqual([address.repository, address.places[0]], ["a/b.c", { ref, path }], text);
  }
  for (const text of ["gist.github.com/ab12", "https://gist.github.com/someone/ab12#file-main-tf"]) {
    assert.deepEqual(parseAddress(text), { gist: "ab12" });
  }
});

test("another host, and a path that climbs, are no address", () => {
  const others = [
    "",
    "a",
    "github.com/a",
    "gitlab.com/a/b",
    "github.com.example.com/a/b",
    "github.com@example.com/a/b",
  ];
  const climbing = ["github.com/a/b/tree/main/../../c", "github.com/a/%2e%2e/c", "gist.github.com/a/..%2f..%2fuser"];
  for (const text of [...others, ...climbing]) assert.equal(parseAddress(text), undefined, text);
});

test("Planpad's own address may hold one escaped or as it is", () => {
  const address = "https://github.com/a/b?ref=v1";
  for (const written of [address, encodeURIComponent(address)]) assert.equal(addressIn(`#open=${written}`), address);
  assert.equal(addressIn("#s1.abc"), undefined);
});
