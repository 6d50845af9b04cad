// Writes the formats of a provider's ids as rules, from the documentation in a clone of its repository.
// usage: node ids.mjs azurerm|google GIT_DIR
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

/**
 * What one type's page says. `isName` is whether its id follows from its arguments alone, and so is unique.
 * @typedef {{ values: string[], imports: string[], isName: boolean }} Formats
 */

const [name = "", clone = ""] = process.argv.slice(2);
const folder = new URL(`../providers/${name}/`, import.meta.url);
const table = JSON.parse(readFileSync(new URL(`${name}.json`, folder), "utf8"));
/** The line of a resource type, be it one that only the beta provider has. @param {string} type */
const lineOf = (type) => table[`resource ${type}`] ?? table[`twin resource ${type}`];
const PLACES = ["project", "location", "region"];

/** @param {string[]} args @param {string} [input] */
function git(args, input) {
  return execFileSync("git", ["-C", clone, ...args], { input, encoding: "latin1", maxBuffer: 2 ** 30 });
}

/** The page of each resource type. */
function readPages() {
  const paths = git(["ls-tree", "--name-only", "HEAD", "website/docs/r/"]).trim().split("\n");
  const batch = git(["cat-file", "--batch"], paths.map((path) => `HEAD:${path}\n`).join(""));
  const texts = batch.split(/^[0-9a-f]{40} blob \d+\n/m).slice(1);
  const types = paths.map((path) => `${name}_${path.replace(/^.*\/|\..*$/g, "").replace(/^google_/, "")}`);
  return types.map((type, at) => ({ type, page: texts[at] ?? "" })).filter(({ type }) => lineOf(type));
}

/** The top-level strings of a type. */
class Strings {
  /** @param {string} type */
  constructor(type) {
    const { of } = lineOf(type);
    /** @type {[string, [unknown, string]][]} */
    const members = Object.entries(typeof of === "string" ? table[`pooled ${of}`] : of);
    const strings = members.filter(([, [kind]]) => kind === "string");
    this.flags = new Map(strings.map(([member, [, flags]]) => [member, flags]));
  }

  /** @param {string} member */
  isArgument(member) {
    return /[ro]/.test(this.flags.get(member) ?? "");
  }

  /** @param {string} member */
  isRequired(member) {
    return this.flags.get(member)?.includes("r") ?? false;
  }
}

/** @param {string} text @param {RegExp} pattern */
const captures = (text, pattern) => [...text.matchAll(pattern)].map(([, capture = ""]) => capture);

/**
 * `projects/{{project}}/topics/{{name}}` as a template, or `""` if it names something that the type lacks.
 * @param {string} format @param {Strings} strings
 */
function googleTemplate(format, strings) {
  const words = captures(format, /\{\{%?(\w+)\}\}/g);
  if (!words.length || /\s/.test(format) || words.some((word) => word === "id" || !strings.flags.has(word))) return "";
  return format.replace(/\{\{%?(\w+)\}\}/g, (_, word, at) => {
    // What follows a collection's name is a bare name, even where the argument may be a whole link.
    const followsCollection = /^(?:.*\/)?[a-zA-Z]+\/$/.test(format.slice(0, at));
    return followsCollection && strings.isArgument(word) && !PLACES.includes(word) ? `<last:${word}>` : `<${word}>`;
  });
}

/** @param {string} type @param {string} page @returns {Formats} */
function google(type, page) {
  const strings = new Strings(type);
  const [stated = ""] = captures(page, /^\* `id` - an identifier for the resource with format `([^`]+)`/gim);
  const id = stated === "{{name}}" && !strings.isArgument("name") ? "" : googleTemplate(stated, strings);
  const words = captures(id, /<(?:last:)?(\w+)>/g);
  const values = id ? [`id = ${id.replace("<location>", "<location|region|:global>")}`] : [];
  // Where the service gives the name, it is mostly the id's path.
  if (id.includes("/") && !words.includes("name") && strings.flags.get("name") === "c") values.push("name = <id>");

  const accepted = captures(page.split(/^## Import/m)[1] ?? "", /^\* `([^`]+)`$/gm);
  const imports = new Set(accepted.map((format) => googleTemplate(format, strings)));
  const isName = /^projects\/.*\/\w+\/<[\w:]+>$/.test(id) && words.every((word) => strings.isArgument(word));
  return { values, imports: [...imports].filter((format) => format && format !== id), isName };
}

/** The segments of the id in a page's example of an import. @param {string} page */
function azureExample(page) {
  const [id = ""] = captures(page, /terraform import \S+ ["']?\/(subscriptions\/[^\s"'|;]+)["']?$/gm);
  const segments = id.replace(/\/$/, "").split("/");
  return segments.length % 2 === 0 ? segments : [];
}

/** An Azure id without its names. @param {string[]} segments */
function shapeOf(segments) {
  const fixed = segments.filter((_, at) => at % 2 === 0 || segments[at - 1] === "providers");
  return fixed.join("/").toLowerCase();
}

/**
 * The argument that names the object at `path`, judged by the words of its type and its collection.
 * @param {string[]} path @param {"_id" | "_name"} suffix @param {Strings} strings @param {boolean} isParent
 * @param {Set<string>} [used] Arguments to pass over.
 */
function azureArgument(path, suffix, strings, isParent, used = new Set()) {
  const collection = (path.at(-2) ?? "").replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase();
  const noun = collection.replace(/ies$/, "y").replace(/s$/, "");
  const words = new Set([
    ...(typeOfShape.get(shapeOf(path)) ?? "").split("_"),
    ...noun.split("_"),
    noun.replaceAll("_", ""),
  ]);
  const fits = [...strings.flags.keys()].filter((member) => {
    const stem = member.split("_").slice(0, -1);
    const isFree = strings.isArgument(member) && !used.has(member);
    return isFree && member.endsWith(suffix) && stem.every((word) => words.has(word));
  });
  // `namespace_name` before `eventhub_name`, for an Event Hubs namespace.
  const isOfNoun = (/** @type {string} */ member) => Number(member.endsWith(noun.split("_").at(-1) + suffix));
  fits.sort((a, b) => isOfNoun(b) - isOfNoun(a));
  const canBeOptional = isParent && !strings.flags.has("resource_group_name");
  return fits.find((member) => strings.isRequired(member)) ?? (canBeOptional ? fits[0] : undefined);
}

/** @param {string} type @param {string} page @returns {Formats} */
function azure(type, page) {
  const [segments, strings] = [azureExample(page), new Strings(type)];
  let [id, isName] = ["", true];
  /** The arguments that are names in the id so far. None names two objects. */
  const used = new Set();
  for (let length = 2; length <= segments.length; length += 2) {
    const [path, isParent] = [segments.slice(0, length), length < segments.length];
    const [collection = "", example = ""] = path.slice(-2);
    const isOwnName = !isParent && strings.isArgument("name");
    const canBeGiven =
      collection !== "providers" &&
      length > 4 &&
      (isParent || type.endsWith("_association") || (used.size > 0 && !isOwnName));
    const byId = canBeGiven && azureArgument(path, "_id", strings, isParent, used);
    if (byId && used.size > 0) {
      used.add(byId);
      // Below an object that is given by its name, such an argument is mostly a name too.
      id += `/${collection}/<last:${byId}>`;
    } else if (byId) {
      [id, isName] = [`<${byId}>`, isParent];
    } else if (collection === "providers" || (/^(default|current)$/i.test(example) && !isOwnName)) {
      id += `/${collection}/${example}`;
    } else if (length === 2) {
      id = "/subscriptions/<subscription_id>";
    } else if (isOwnName) {
      id += `/${collection}/<name>`;
    } else if (/^resourcegroups$/i.test(collection)) {
      [id, isName] = ["<group>", strings.isRequired("resource_group_name")];
    } else {
      const byName = azureArgument(path, "_name", strings, isParent, used);
      if (byName) used.add(byName);
      id += `/${collection}/${byName ? `<${byName}>` : isParent ? "example" : "<uuid>"}`;
      isName &&= byName !== undefined;
    }
  }
  isName &&= /^<.*<name>$/.test(id) && !strings.flags.has("scope");
  return { values: id ? [`id = ${id}`] : [], imports: [], isName };
}

const pages = readPages();
// Of the types whose ids have one shape, the one with the shortest name is the object itself.
const longestFirst = pages.slice().sort((a, b) => b.type.length - a.type.length);
const typeOfShape = new Map(longestFirst.map(({ type, page }) => [shapeOf(azureExample(page)), type]));

// A type whose id is written by hand keeps that.
const written = readFileSync(new URL(`${name}-values.rules`, folder), "utf8").split(/\n(?=\S)/);
const withId = written.filter((section) => /^ {2}(\S+,)?id(,\S+)? =/m.test(section));
const ownIds = new Set(withId.flatMap((section) => section.slice(0, section.indexOf("\n")).split(" ")));

const sections = pages.flatMap(({ type, page }) => {
  const { values, imports, isName } = name === "google" ? google(type, page) : azure(type, page);
  const lines = ownIds.has(type) ? [] : values;
  if (imports.length) lines.push(`import: ${imports.join(" ")}`);
  if (isName && !ownIds.has(type)) lines.push(`unique: id ${name === "google" ? "alreadyExists" : "ResourceExists"}`);
  return lines.length ? `${type}\n${lines.map((line) => `  ${line}\n`).join("")}` : [];
});
const header = "# The formats of ids in the provider's documentation. `measure/ids.mjs` writes this file.\n\n";
writeFileSync(new URL(`${name}-ids.rules`, folder), header + sections.join(""));
console.log(`${sections.length} of ${pages.length} documented types`);
