// Declares the types that only google-beta has, and the parents of Google's IAM types, from that provider's source.
// usage: node google-beta.mjs GIT_DIR
//
// It writes the `twin` lines of the newest table, and `google-source.rules`. To show how far they can be trusted, it
// also reads the types that were measured, and prints how many of their members come out the same.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { tableText } from "../../scripts/table-text.mjs";
import { Package, Unreadable } from "./go-schemas.mjs";

/** @typedef {Record<string, import("./go-schemas.mjs").Member>} Members */

const folder = new URL("../providers/google/", import.meta.url);
const table = JSON.parse(readFileSync(new URL("google.json", folder), "utf8"));
const REGISTRATION = /Name: +"(\w+)",\s+ProductName: .*\s+Type: +registry\.SchemaType(\w+),\s+Schema: +(.*),\n/g;
const LINKS = /CompareSelfLink|CompareResourceNames|CompareProjectName|StorageBucketDiffSuppress/;
const LABELS = { default: { "goog-terraform-provisioned": "true" } };

/** @param {string[]} args @param {string} [input] */
function git(args, input) {
  return execFileSync("git", ["-C", process.argv[2] ?? "", ...args], { input, encoding: "utf8", maxBuffer: 2 ** 30 });
}

/** The package of each service, at the table's version. */
function* packages() {
  const tag = `v${table.about.version}`;
  const all = git(["ls-tree", "-r", "--name-only", tag, "google-beta/services/"]).split("\n");
  const paths = all.filter((path) => /(?<!_test|_sweeper)\.go$/.test(path));
  for (const service of new Set(paths.map((path) => path.replace(/[^/]+$/, "")))) {
    const wanted = paths.filter((path) => path.startsWith(service)).map((path) => `${tag}:${path}\n`);
    yield new Package(git(["cat-file", "--batch"], wanted.join("")));
  }
}

/** The members of a line, with pooled blocks written out. @param {any} of @returns {Members} */
const unpooled = (of) => (typeof of === "string" ? table[`pooled ${of}`] : of);

/** The lines of rules for the members whose differences the provider's own code judges. */
class Comparisons {
  /** @type {Record<string, string[]>} */
  paths = { link: [], "unsure-of-change": [] };

  /** @param {string} path @param {Map<string, import("./go-schemas.mjs").Node>} fields */
  visit = (path, fields) => {
    const code = fields.get("DiffSuppressFunc") ?? fields.get("StateFunc");
    if (code) this.paths[LINKS.test(code.text) ? "link" : "unsure-of-change"]?.push(path);
  };

  lines() {
    return Object.entries(this.paths).flatMap(([word, paths]) => (paths.length ? `${paths.join(",")} ${word}` : []));
  }
}

/**
 * A resource type, with what the SDK and the provider's shared callbacks add to it.
 * @param {Package} source @param {string} call
 */
function resource(source, call) {
  const [fields, comparisons] = [source.fieldsOf({ text: call }), new Comparisons()];
  const of = source.members(fields.get("Schema"), comparisons.visit);
  const callbacks = fields.get("CustomizeDiff")?.text ?? "";
  const amend = (/** @type {string} */ name, /** @type {object} */ more) => {
    if (of[name]) of[name] = [of[name][0], of[name][1], { ...of[name][2], ...more }];
  };
  for (const [, place = ""] of callbacks.matchAll(/DefaultProvider(Project|Region|Zone)\b/g)) {
    amend(place.toLowerCase(), { from: place.toLowerCase() });
  }
  const [, policy] = /DefaultProviderDeletionPolicy\("(\w+)"\)/.exec(callbacks) ?? [];
  if (policy) amend("deletion_policy", { default: policy });
  if (/SetLabelsDiff\b/.test(callbacks))
    for (const name of ["terraform_labels", "effective_labels"]) amend(name, LABELS);
  of.id ??= ["string", "oc"];
  const operations = [...(fields.get("Timeouts")?.fields?.keys() ?? [])].map((name) => name.toLowerCase()).sort();
  const timeouts = Object.fromEntries(operations.map((name) => [name, ["string", "o"]]));
  if (operations.length) of.timeouts = ["single", "b", { of: timeouts }];
  return { of, rules: comparisons.lines(), version: Number(fields.get("SchemaVersion")?.text ?? 0) || undefined };
}

/**
 * An IAM type is the arguments that name its parent, and the members that all types of its kind share.
 * @param {Package} source @param {string} mode @param {string} name @param {string} call
 */
function iam(source, mode, name, call) {
  const [, schema = "", producer] = /\((\w+), (\w+)/.exec(call) ?? [];
  const comparisons = new Comparisons();
  const parents = source.members({ text: schema }, comparisons.visit);
  const model = table[`${mode} ${name.replace(/.*_iam_/, "google_pubsub_topic_iam_")}`];
  if (!model) throw new Unreadable(name);
  const { project, topic, ...shared } = unpooled(model.of);
  const stored = name.endsWith("_member") ? storedParent(source, producer ?? "", parents) : [];
  return { of: { ...shared, ...parents }, rules: [...comparisons.lines(), ...stored], version: undefined };
}

/**
 * The provider stores the parent's whole path in place of its name, and builds the id from that.
 * @param {Package} source @param {string} producer @param {Members} parents
 */
function storedParent(source, producer, parents) {
  const [body = ""] = new RegExp(`^func ${producer}\\([\\s\\S]*?^}`, "m").exec(source.text) ?? [];
  const [, parent] = /d\.Set\("(\w+)", u\.GetResourceId\(\)\)/.exec(body) ?? [];
  const [, updater] = /u := &(\w+)\{/.exec(body) ?? [];
  const idCode = new RegExp(`\\*${updater}\\) GetResourceId\\(\\) string \\{\\s+return fmt.Sprintf\\("(.*)", (.*)\\)`);
  const [, format, fields = ""] = idCode.exec(source.text) ?? [];
  const words = fields
    .split(", ")
    .map((field) => new RegExp(`\\b${field.slice(2)}: +values\\["(\\w+)"`).exec(body)?.[1]);
  const id = (/** @type {string} */ holder) => `id = <${holder}><if:role>/<role><if:member>/<member>`;
  const [only, ...others] = Object.keys(parents);
  if (!parent || !format || !words.every((word) => word && word in parents))
    return only && !others.length ? [id(only)] : [];
  const path = format.replace(/%s/g, () => `<${words.shift()}>`);
  // Without a comparison of links, the longer text would show as a change.
  const isLink = new RegExp(`"${parent}": \\{[^}]*(${LINKS.source})`).test(source.text);
  return path.includes("/") && isLink ? [`${parent} stored: <unless:${parent}=*/*>${path}`, id(parent)] : [id(parent)];
}

const agreement = { same: 0, all: 0 };

/** Counts the members that both have, and those that agree in kind, flags and default. @param {any} read @param {any} measured */
function compare(read, measured) {
  for (const [name, [kind, flags, more]] of Object.entries(unpooled(measured))) {
    const own = read[name];
    if (!own || /[?!]/.test(flags)) continue;
    const facts = (/** @type {unknown} */ type, /** @type {string} */ letters, /** @type {any} */ rest) => [
      Array.isArray(type) ? type[0] : type,
      letters.replace(letters.includes("b") ? /[^bK]/g : /[^rocswdR]/g, ""),
      rest?.default,
      rest?.from,
    ];
    agreement.all += 1;
    agreement.same += Number(isDeepStrictEqual(facts(own[0], own[1], own[2]), facts(kind, flags, more)));
    if (more?.of && own[2]?.of) compare(own[2].of, more.of);
  }
}

const lines = Object.fromEntries(Object.entries(table).filter(([key]) => !key.startsWith("twin ")));
const [sections, unread] = [/** @type {string[]} */ ([]), /** @type {string[]} */ ([])];
for (const source of packages()) {
  for (const [, name = "", kind = "", call = ""] of source.text.matchAll(REGISTRATION)) {
    const [mode, isIam] = [kind.endsWith("DataSource") ? "data" : "resource", kind.startsWith("IAM")];
    const measured = table[`${mode} ${name}`];
    try {
      const { of, rules, version } = isIam ? iam(source, mode, name, call) : resource(source, call);
      if (measured && !isIam && mode === "resource") compare(of, measured.of);
      if (!measured) lines[`twin ${mode} ${name}`] = { documented: true, sdk: true, version, of };
      const types = isIam ? ["binding", "member", "policy"].map((end) => name.replace(/member$/, end)) : [name];
      if (rules.length && mode === "resource" && (isIam ? name.endsWith("_member") : !measured)) {
        sections.push(
          `${types.map((type) => `resource.${type}`).join(" ")}\n${rules.map((rule) => `  ${rule}\n`).join("")}`,
        );
      }
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      if (!measured) unread.push(`${mode} ${name}`);
    }
  }
}
writeFileSync(new URL("google.json", folder), tableText(lines));
const header = "# What the source of google-beta says. `measure/google-beta.mjs` writes this file.\n\n";
writeFileSync(new URL("google-source.rules", folder), header + sections.sort().join(""));
console.log(
  `${Object.keys(lines).filter((key) => key.startsWith("twin ")).length} types; not read: ${unread.join(", ")}`,
);
console.log(`${agreement.same} of ${agreement.all} members of the measured types come out the same`);
