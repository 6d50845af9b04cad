// Writes the lines of a table that only Terraform uses: the schemas of actions, of lists and of identities.
//
//     node mock-providers/measure/terraform-lines.mjs FOLDER...
//
// It asks the real Terraform, in an empty network namespace, and changes no other line of the newest table.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { attributesOf, blocksOf } from "./schema.mjs";

const ORACLE = process.env.PLANPAD_ORACLE ?? join(homedir(), ".cache/planpad-oracle");
const PROVIDERS = fileURLToPath(new URL("../providers", import.meta.url));
const SECTIONS = { action: "action_schemas", identity: "resource_identity_schemas", list: "list_resource_schemas" };

for (const folder of process.argv.slice(2)) {
  const { source, versions } = JSON.parse(fs.readFileSync(join(PROVIDERS, folder, "manifest.json"), "utf8"));
  const schemas = askTerraform(source, versions[0].version);
  const added = Object.entries(SECTIONS).flatMap(([kind, section]) =>
    Object.entries(schemas[section] ?? {}).map(([name, schema]) => `"${kind} ${name}":${entry(schema)}`),
  );
  const path = join(PROVIDERS, folder, versions[0].table);
  const lines = fs.readFileSync(path, "utf8").split("\n");
  const kept = lines.filter((line) => /^"(?!(action|identity|list) )/.test(line)).map((line) => line.replace(/,$/, ""));
  fs.writeFileSync(path, `{\n${[...kept, ...added].sort().join(",\n")}\n}\n`);
  console.log(`${folder}: ${added.length} lines`);
}

/**
 * @param {string} source
 * @param {string} version
 * @returns {Record<string, Record<string, any>>}
 */
function askTerraform(source, version) {
  const folder = fs.mkdtempSync(join(tmpdir(), "planpad-schemas-"));
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    TF_CLI_CONFIG_FILE: join(ORACLE, "tofurc"),
    CHECKPOINT_DISABLE: "1",
  };
  const terraform = (/** @type {string[]} */ ...args) =>
    execFileSync("unshare", ["-n", join(ORACLE, "terraform/bin/terraform"), ...args], {
      cwd: folder,
      env,
      maxBuffer: 2 ** 30,
    });
  try {
    const wanted = { source, version: source.includes("builtin") ? undefined : version };
    const settings = { terraform: { required_providers: { [source.split("/").at(-1) ?? ""]: wanted } } };
    fs.writeFileSync(join(folder, "main.tf.json"), JSON.stringify(settings));
    terraform("init");
    return Object.values(JSON.parse(String(terraform("providers", "schema", "-json"))).provider_schemas)[0];
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/**
 * An identity has attributes and no block. All three kinds exist only in the plugin framework's protocol.
 * @param {{ version?: number, block?: import("./schema.mjs").Block, attributes?: Record<string, any> }} schema
 */
function entry({ version, block, attributes }) {
  return JSON.stringify({ version: version || undefined, sdk: block && false, of: members(block ?? { attributes }) });
}

/**
 * @param {import("./schema.mjs").Block} block
 * @returns {Record<string, unknown>}
 */
function members(block) {
  const attributes = attributesOf(block).map(([name, attribute]) => {
    const nested = attribute.nested_type;
    return [
      name,
      nested ? [nested.nesting_mode, flags(attribute), { of: members(nested) }] : [attribute.type, flags(attribute)],
    ];
  });
  const blocks = blocksOf(block).map(([name, nested]) => [
    name,
    [nested.nesting_mode, "b", { min: nested.min_items, max: nested.max_items, of: members(nested.block) }],
  ]);
  return Object.fromEntries([...attributes, ...blocks]);
}

/** @param {Record<string, unknown>} attribute */
function flags(attribute) {
  const set = {
    r: attribute.required || attribute.required_for_import,
    o: attribute.optional || attribute.optional_for_import,
    c: attribute.computed,
    s: attribute.sensitive,
    w: attribute.write_only,
    d: attribute.deprecated,
  };
  return Object.entries(set)
    .flatMap(([letter, isSet]) => (isSet ? [letter] : []))
    .join("");
}
