// Asks Why? of every unknown, sensitive value and action in the conformance corpus, and holds each answer against the
// files and the plan: every link has a range in a file, follows from the link before, and the last is a real origin.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { findCases, readCase, withEdits } from "../conformance/lib/case.mjs";
import { recordOf } from "../conformance/lib/check.mjs";
import { session } from "./engine.js";

const CASES = fileURLToPath(new URL("../conformance/cases", import.meta.url));
const NOT_FOR_PLAN = /^-(auto-approve|generate-config-out)/;
const counts = { unknown: 0, sensitive: 0, replacement: 0, other: 0 };

/** What the last link must be like, for each kind of origin. `text` is what its range covers. */
const ORIGINS = {
  creation: ({ message, text, plan }) =>
    plan.entries.some(({ action, address }) => action === "create" && message.includes(`\`${address}`)) &&
    isHeaderOf(text, message),
  function: ({ message, text }) =>
    /^(core::)?(timestamp|uuid|bcrypt|sensitive|flipsensitive)\(/.test(text) && message.includes(text.split("(")[0]),
  schema: ({ message }) => /provider's schema/.test(message),
  state: ({ range }) => range.filename.endsWith(".tfstate"),
  option: ({ args }) => args.some((word) => /^-(replace|destroy|target|exclude|refresh-only)/.test(word)),
  drift: ({ message }) => /[Rr]efreshing|outside the configuration|is read by the provider/.test(message),
  limit: ({ plan }) => plan.advice.length > 0,
  error: ({ plan }) => !plan.ok,
  written: ({ message, text, range }) =>
    !range.filename.endsWith(".tfstate") &&
    (range.filename.endsWith(".json") ||
      !/`(sensitive|ephemeral|create_before_destroy) = true`\.$/.test(message) ||
      /^(sensitive|ephemeral|create_before_destroy)\s*=/.test(text)),
};

/** An unknown or a mark starts at only some of those. */
const ENDS = {
  unknown: ["creation", "function", "limit", "state", "option", "drift", "written"],
  sensitive: ["written", "schema", "function", "state"],
};

for (const path of findCases([CASES])) {
  const name = relative(CASES, path);
  const skip = /^real\b/.test(name) && !process.env.PLANPAD_MODULES && "PLANPAD_MODULES is not set";
  test(name, { skip }, async () => {
    const recorded = JSON.parse(readFileSync(recordOf(path), "utf8"));
    const faults = [];
    let files = {};
    for (const [i, step] of readCase(path).entries()) {
      files = withEdits(files, step.edits);
      if (["plan", "apply"].includes(step.args[0])) {
        const args = ["plan", ...step.args.slice(1).filter((word) => !NOT_FOR_PLAN.test(word))];
        for await (const fault of faultsOf(files, args)) faults.push(`step ${i + 1}: ${fault}`);
      }
      files = withEdits(files, recorded[i].wrote);
    }
    assert.deepEqual(faults.slice(0, 5), []);
  });
}

test("the corpus has plenty of each to ask about", (t) => {
  t.diagnostic(JSON.stringify(counts));
  for (const [kind, count] of Object.entries(counts)) assert.ok(count > 100, `${count} of ${kind}`);
});

async function* faultsOf(files, args) {
  const plan = await session.analyze({ files, args });
  const json = JSON.parse(session.planJson() ?? "{}");
  const changes = new Map<string, Record<string, unknown>>();
  for (const { address, deposed, change } of json.resource_changes ?? []) {
    if (!deposed) changes.set(`resource ${address}`, change);
  }
  for (const [name, change] of Object.entries(json.output_changes ?? {})) changes.set(`output ${name}`, change);

  for (const [at, entry] of plan.entries.entries()) {
    const key = `${entry.kind} ${entry.address}`;
    for (const [kind, path, prior] of questions(entry, session.diffs([at])[0], changes.get(key))) {
      counts[kind] += 1;
      const chains = path === undefined ? [] : await session.ask(["explain.why", [at, path, prior]]);
      const isAnswer = ({ links, end }) => ENDS[kind]?.includes(end) !== false && answers(kind, links[0].message);
      if (!chains.some(isAnswer)) yield `no answer for ${kind} ${key}${path}: ${JSON.stringify(chains.map(words))}`;
      for (const chain of chains) {
        const fault = faultOf(chain, { files, args, plan });
        if (fault) yield `${fault}: ${words(chain)}`;
      }
    }
    if (entry.kind === "resource" && entry.action !== "blocked") {
      const stages = await session.ask(["explain.stages", entry.address]);
      const isPlanned = ({ rows }) => rows.some(({ cells }) => cells[3]);
      const asksProvider = !["delete", "forget", "read"].includes(entry.action);
      if (!stages || (asksProvider && !stages.passes.every(isPlanned))) yield `no stages for ${key}`;
    }
    changes.delete(key);
  }
  // What does not change has no entry, and can still be sensitive.
  for (const [key, change] of changes) {
    const address = key.replace(/^resource /, "").replace(/^output /, "output.");
    for (const path of address.includes("ephemeral.") ? [] : pathsIn(change.after_sensitive)) {
      counts.sensitive += 1;
      const { causes } = await session.run({ files, args: ["why", address + path, ...args.slice(1)] });
      const isSound = causes.every(({ range }) => textAt(files, range));
      if (!isSound || !/sensitive|write-only|hidden/.test(causes.at(-1)?.message)) {
        yield `no answer for sensitive ${address}${path}: ${words({ links: causes })}`;
      }
    }
  }
}

/** From the lines that the page shows, and from the plan's JSON, which also has what the diff folds away. */
function* questions({ kind, action }, lines, change) {
  if (kind !== "output" || action === "blocked")
    yield [action.includes("-then-") ? "replacement" : "other", null, false];
  for (const { parts, path, symbol } of lines) {
    const kinds = parts.map(([kind]) => kind);
    if (kinds.includes("unknown")) yield ["unknown", path, false];
    if (kinds.includes("sensitive")) yield ["sensitive", path, symbol === "-"];
    if (kinds.includes("forces-replacement")) yield ["replacement", path, symbol === "-"];
  }
  for (const path of pathsIn(change?.after_unknown)) yield ["unknown", path, false];
  for (const path of pathsIn(change?.after_sensitive)) yield ["sensitive", path, false];
}

function pathsIn(flags, path = "") {
  if (typeof flags !== "object" || flags === null) return flags === true ? [path] : [];
  const step = (key) => (Array.isArray(flags) ? `[${key}]` : `[${JSON.stringify(key).replace(/([$%])\{/g, "$1$1{")}]`);
  const name = (key) => (!path && /^[a-z]\w*$/.test(key) ? `.${key}` : step(key));
  return Object.entries(flags).flatMap(([key, inner]) => pathsIn(inner, path + name(key)));
}

function answers(kind, message) {
  if (kind === "unknown") return /not known until apply/.test(message);
  if (kind === "sensitive") return /sensitive|write-only/.test(message);
  return kind === "other" || /replaced because/.test(message);
}

function faultOf({ links, end }, situation) {
  for (const [i, { message, range }] of links.entries()) {
    if (!textAt(situation.files, range)) return `link ${i + 1} has no valid range`;
    if (!/^[A-Z`].*\.$/s.test(message)) return `link ${i + 1} is no sentence`;
    const names = [...message.matchAll(/`([^`]+)`/g)].map(([, name]) => blockOf(name));
    const before = links.slice(0, i).flatMap((link) => [...link.message.matchAll(/`([^`]+)`/g)]);
    const follows = before.some(([, name]) => names.includes(blockOf(name))) || /more steps/.test(words({ links }));
    if (i > 0 && !follows) return `link ${i + 1} names nothing that came before`;
  }
  const last = links.at(-1);
  if (!ORIGINS[end]?.({ ...situation, ...last, text: textAt(situation.files, last.range) })) return `not a true ${end}`;
}

/** `module.a[0].b.c["d"].e` gives `b.c`. */
function blockOf(name) {
  const words = name.replace(/\[("([^"\\]|\\.)*"|\d+)\]/g, "").split(".");
  while (words[0] === "module" && words.length > 3) words.splice(0, 2);
  return words.slice(0, 2).join(".");
}

function isHeaderOf(text, message) {
  const [, type, name] = /^resource\s+"?([\w-]+)"?\s+"?([^"\s]+)"?/.exec(text) ?? [];
  return /^[{[]$/.test(text) || message.includes(`${type}.${name}`);
}

function textAt(files, range) {
  const text = files[range?.filename];
  return text && range.end.utf16 <= text.length ? text.slice(range.start.utf16, range.end.utf16) : "";
}

function words({ links }) {
  return links.map(({ message }) => message).join(" ");
}
