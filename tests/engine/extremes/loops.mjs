// Everyday loops over 5,000 keys. Each would take 25 million steps if its rounds shared no work.
import { output, resource } from "./text.mjs";

const DATA = `locals {
  names = flatten([for a in range(5) : [for b in range(1000) : "key-\${a * 1000 + b}"]])
  map   = { for i, name in local.names : name => i }
  set   = toset(local.names)
  rows  = [for i, name in local.names : { name = name, number = i, team = "team-\${i % 1000}" }]
}\n`;

/** Tests of the key `k` that hold for every key. */
const TESTS = {
  "contains(keys())": "contains(keys(local.map), k)",
  "contains(values())": "contains(values(local.map), local.map[k])",
  "contains on a list": "contains(local.names, k)",
  "contains on a set": "contains(local.set, k)",
  "contains(toset())": "contains(toset(local.names), k)",
  "contains on a splat": "contains(local.rows[*].name, k)",
  "contains on a for": "contains([for row in local.rows : row.name], k)",
  "contains that finds nothing": '!contains(keys(local.map), "${k}-old")',
  "index(keys())": "keys(local.map)[index(keys(local.map), k)] == k",
  "index on a list": "index(local.names, k) == local.map[k]",
  lookup: "lookup(local.map, k, -1) >= 0",
  "lookup(merge())": "lookup(merge(local.map, { other = 1 }), k, -1) >= 0",
  "lookup(zipmap())": "lookup(zipmap(local.names, local.rows), k).name == k",
  "length(keys())": "length(keys(local.map)) > local.map[k]",
  "element(sort())": 'element(sort(local.names), local.map[k]) != ""',
  "try on a missing key": 'try(local.map["${k}-old"], true)',
  "a conditional with a big arm": 'contains(k != "" ? local.names : [], k)',
  setintersection: "length(setintersection(local.set, [k])) == 1",
  setsubtract: "length(setsubtract([k], keys(local.map))) == 0",
  "a filter": "one([for row in local.rows : row.number if row.name == k]) == local.map[k]",
  "a filter of two tests":
    'length([for row in local.rows : row if row.number >= 0 && row.team == "team-${local.map[k] % 1000}"]) == 5',
  "a filter by key": "length({ for name, number in local.map : name => number if name == k }) == 1",
  "max(values()...)": "max(values(local.map)...) >= local.map[k]",
  "sum(values())": "sum(values(local.map)) > local.map[k]",
  "a search among a few": "!contains([for row in local.rows : row.team if row.number < 3], k)",
  "a sensitive map": "nonsensitive(contains(keys(sensitive(local.map)), k))",
};

const IS_KEY = (key) => `contains(keys(local.map), ${key})`;
const trueInputs = output("length([for it in terraform_data.a : it if it.input])");

export const RUNAWAY = {
  "5,000 rounds that each test 5,000 rows":
    DATA + output("length([for k in local.names : k if anytrue([for row in local.rows : row.name == k])])"),
};

/** Each with the value of its output `o`. */
export const LEGITIMATE = {
  ...Object.fromEntries(
    Object.entries(TESTS).map(([name, test]) => [
      `5,000 rounds of ${name}`,
      [DATA + output(`length([for k in local.names : k if ${test}])`), 5000],
    ]),
  ),
  "5,000 searches in an inner loop": [
    `${DATA}locals {\n  groups = [local.map, { other = 1 }]\n}
${output("length(flatten([for group in local.groups : [for k in local.names : k if contains(keys(group), k)]]))")}`,
    5000,
  ],
  "5,000 searches in maps that take turns": [
    `${DATA}locals {\n  groups = [local.map, merge(local.map, { other = 1 })]\n}
${output("length(flatten([for k in local.names : [for group in local.groups : k if contains(keys(group), k)]]))")}`,
    10000,
  ],
  "5,000 searches in a template": [
    DATA + output(`length("%{for k in local.names}%{if ${IS_KEY("k")}}x%{endif}%{endfor}")`),
    5000,
  ],
  "5,000 template files that search": [
    {
      "main.tf": DATA + output('length([for k in local.names : k if templatefile("t", { k = k, m = local.map })])'),
      t: "${contains(keys(m), k)}",
    },
    5000,
  ],
  "5,000 for_each instances that search": [
    DATA + resource("a", `for_each = local.map\ninput = ${IS_KEY("each.key")}`) + trueInputs,
    5000,
  ],
  "5,000 count instances that pick from the keys": [
    DATA +
      resource("a", "count = length(local.map)\ninput = index(keys(local.map), keys(local.map)[count.index]) >= 0") +
      trueInputs,
    5000,
  ],
  "5,000 instances that filter": [
    DATA +
      resource("a", "for_each = local.set\ninput = length([for r in local.rows : r if r.name == each.key]) == 1") +
      trueInputs,
    5000,
  ],
  "5,000 preconditions that search": [
    DATA +
      resource(
        "a",
        `for_each = local.map\ninput = true\nlifecycle {\nprecondition {\ncondition = ${IS_KEY("each.key")}\nerror_message = "No."\n}\n}`,
      ) +
      trueInputs,
    5000,
  ],
  "5,000 searches in a resource's instances": [
    DATA +
      resource("a", "for_each = local.map\ninput = true") +
      resource("b", "for_each = local.map\ninput = contains(keys(terraform_data.a), each.key)") +
      trueInputs.replace("terraform_data.a", "terraform_data.b"),
    5000,
  ],
  "5,000 module instances that search one map": [
    {
      "main.tf": `${DATA}module "m" {\n  source = "./m"\n  for_each = local.set\n  key = each.key\n  map = local.map\n}
${output("length([for it in module.m : it if it.o])")}`,
      "m/main.tf": `variable "key" {}\nvariable "map" {\n  type = map(string)\n}
locals {\n  known = keys(var.map)\n}
${output("contains(keys(var.map), var.key) && contains(local.known, var.key)")}`,
    },
    5000,
  ],
  "5,000 searches in a module's output": [
    {
      "main.tf": `${DATA}module "m" {\n  source = "./m"\n  map = local.map\n}
${output("length([for k in local.names : k if contains(keys(module.m.o), k)])")}`,
      "m/main.tf": `variable "map" {\n  type = map(number)\n}\n${output("var.map")}`,
    },
    5000,
  ],
};
