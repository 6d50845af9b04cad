// People hold links and saved work like these. If one fails, fix the release: never edit a sample.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeLink, digestOf, encodeLink, play, requestOf } from "../../wasm/js/scenario/index.js";
import { problemOf, unpack } from "../../web/share/saved/format.js";
import { session } from "../engine/engine.js";
import { frozen } from "./samples.js";

const links = { ...frozen("links-1.json"), ...frozen("links-2.json") };
const saved = frozen("saved-1.json");

for (const [name, { link, scenario, ids, actions }] of Object.entries(links)) {
  test(`the link "${name}" opens with its steps, ids and plan`, async () => {
    assert.deepEqual(decodeLink(link), scenario);
    const { end } = await play(session, decodeLink(link));
    const { resources } = JSON.parse(end.files.get("terraform.tfstate"));
    assert.deepEqual(
      resources.flatMap(({ instances }) => instances.map(({ attributes }) => attributes.id)),
      ids,
    );
    const { plan } = await session.run(requestOf(end, ["plan", ...end.options]));
    assert.deepEqual(
      plan.resource_changes.map(({ change, address }) => `${change.actions} ${address}`),
      actions,
    );
  });
}

// A cloud mock may gain attributes, and the page then says that a step differs. These have no reason to.
test("steps on the utility providers write what they wrote when they were shared", async () => {
  for (const name of ["five-lines", "settings", "odd-files"]) {
    for (const { step, result } of (await play(session, decodeLink(links[name].link))).turns) {
      if (result) assert.equal(digestOf(result), step.digest, name);
    }
  }
});

test("an apply, an edit and a plan fit a chat message, with 100 characters for the page's address", () => {
  assert.ok(100 + encodeLink(links["five-lines"].scenario).length < 600);
  for (const name of ["forty-lines", "cloud-edit"]) assert.ok(100 + encodeLink(links[name].scenario).length < 2000);
});

test("saved work opens with its files, settings and branches", () => {
  assert.equal(problemOf(saved.branched.summary), undefined);
  const { history, seed, tab } = unpack(new Map(saved.branched.parts));
  const { files, now, values, env } = history.current;
  assert.deepEqual(
    history.branches.map(({ steps }) => steps.map(({ label }) => label)),
    [
      ["apply", "clock", "apply"],
      ["apply", "clock"],
    ],
  );
  assert.deepEqual([history.branch, seed, tab, now], [1, 7, "State", "2027-02-03T04:05:06Z"]);
  assert.deepEqual([...values, ...env].flat(), ["words", "2", "TF_VAR_other", "1"]);
  assert.deepEqual(files.get("data/a b.bin").content, Uint8Array.of(255, 0));
  assert.equal(files.get("notes.txt").content, 'password = "hunter22"\r\n');
  assert.match(files.get("main.tf").content, /# branch\n$/);
  assert.match(files.get("terraform.tfstate").content, /kind-falcon/);
});

test("saved work keeps its dialect and that of each step, and version 1 opens as OpenTofu", () => {
  const dialects = ({ summary, parts }) => {
    assert.equal(problemOf(summary), undefined);
    const { dialect, history } = unpack(new Map(parts));
    return [dialect, ...history.branches[0].steps.flatMap(({ command }) => command?.dialect ?? [])];
  };
  assert.deepEqual(dialects(frozen("saved-2.json").switched), ["terraform", "opentofu", "terraform"]);
  assert.deepEqual(dialects(saved.branched), ["opentofu", "opentofu", "opentofu"]);
});

test("diagnostics that were saved with no code keep their words, and get one", () => {
  const failure = { severity: "error", summary: "Invalid count argument", detail: "Why.", labels: [], hints: [] };
  const withDiagnostics = (diagnostics) => {
    const edit = (part) => (part?.command ? { ...part, command: { ...part.command, diagnostics } } : part);
    const { history } = unpack(new Map(saved.branched.parts.map(([number, part]) => [number, edit(part)])));
    return history.branches[0].steps[0].command.result.diagnostics;
  };
  const coded = { ...failure, code: "InvalidCountArgument" };
  assert.deepEqual(withDiagnostics([failure, coded]), [{ ...failure, code: "SavedByEarlierRelease" }, coded]);
});

test("work that was saved before its steps were replayed still has them", () => {
  const { unplayed, history } = unpack(new Map(saved.unplayed.parts));
  assert.deepEqual(
    unplayed.steps.map(({ kind }) => kind),
    ["write", "run", "write"],
  );
  assert.match(history.current.files.get("main.tf").content, /length +=\s4/);
});

test("saved work that lacks any one part is refused", () => {
  for (const [missing] of saved.branched.parts) {
    assert.throws(() => unpack(new Map(saved.branched.parts.filter(([number]) => number !== missing))), /damaged/);
  }
});
