// Expressions and instances, at and past the limits.
import { lines, output, resource } from "./text.mjs";

const chain = (count, first, next) =>
  `locals {\nv0 = ${first}\n${lines(count, (i) => `v${i + 1} = ${next(`local.v${i}`)}`)}\n}\n`;
const nested = (depth, open, inner, close) => open.repeat(depth) + inner + close.repeat(depth);

const WIDE = `locals {
  list = flatten([for a in range(100) : [for b in range(1000) : "\${a}-\${b}"]])
  map  = { for key in local.list : key => key }
}\n`;
const tried = (expression) => output(`length([for a in range(999) : [for b in range(999) : b if can(${expression})]])`);
const longText = (first) => chain(22, first, (last) => `"\${${last}}\${${last}}"`);
const called = (count, argument) => `module "m" {\n  source = "./m"\n  count = ${count}\n  v = ${argument}\n}\n`;

export const RUNAWAY = {
  "deep brackets": output(nested(5000, "[", "1", "]")),
  "deep templates": output(nested(5000, '"${', "1", '}"')),
  "a long operator chain": output(Array(5000).fill("1").join(" + ")),
  "values that double": chain(60, "[1]", (last) => `[${last}, ${last}]`),
  "types that double": chain(60, "[1]", (last) => `false ? [${last}, ${last}] : null`),
  "values that deepen": chain(400, "1", (last) => `[${last}]`),
  "strings that double": chain(60, '"ab"', (last) => `"\${${last}}\${${last}}"`),
  "numbers that square": chain(60, "99", (last) => `${last} * ${last}`),
  "a huge exponent": output('"${1e99999999}!"'),
  "a huge count": 'resource "terraform_data" "a" {\n  count = 1e15\n}\n',
  "loops in loops": output(
    "length([for a in range(999) : [for b in range(999) : [for c in range(999) : c if false]]])",
  ),
  "a limit inside try":
    chain(18, "[1]", (last) => `[${last}, ${last}]`) + output("try(length([for i in range(999) : local.v18]), 0)"),
  "a limit in an unused arm": output('true ? "a" : format("%999999999s", "")'),
  "modules that multiply": {
    "main.tf": 'module "m" {\n  source = "./m"\n  count  = 1000\n}\n',
    "m/main.tf": 'resource "terraform_data" "a" {\n  count = 1000\n}\n',
  },
  "a big value in every instance": `${chain(17, "[1]", (last) => `[${last}, ${last}]`)}resource "terraform_data" "a" {\n  count = 10000\n  input = local.v17\n}\n`,
  "a template that branches for ever": {
    "main.tf": output('templatefile("t", {})'),
    t: '${try(templatefile("t", {}), "")}${try(templatefile("t", {}), "")}',
  },
  "deep syntax in a recursive template": {
    "main.tf": output('templatefile("t", {})'),
    t: `\${${nested(100, "[", 'templatefile("t", {})', "]")}}`,
  },
  "sets in sets": chain(40, "toset([1, 2])", (last) => `setproduct(${last}, ${last})`),
  "a product of ranges": output("length(setproduct(range(999), range(999), range(999)))"),
  "YAML aliases that multiply": {
    "main.tf": output('yamldecode(file("y"))'),
    y: `a0: &a0 [x, x]\n${lines(60, (i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`)}\n`,
  },
  "deep YAML": { "main.tf": output('yamldecode(file("y"))'), y: nested(100000, "[", "1", "]") },
  "deep JSON": { "main.tf": output('jsondecode(file("j"))'), j: nested(100000, "[", "1", "]") },
  "a huge width": output('format("%999999999d", 1)'),
  "a huge precision": output('format("%.999999999f", 1)'),
  "a huge indent": output('indent(1e9, "a\\nb")'),
  "a replacement that squares": chain(10, '"aaaa"', (last) => `replace(${last}, "a", ${last})`),
  "many big strings": `${chain(22, '"ab"', (last) => `"\${${last}}\${${last}}"`)}${output('length([for i in range(999) : "${local.v22}${i}"])')}`,
  "hashes of a big string": `${chain(22, '"ab"', (last) => `"\${${last}}\${${last}}"`)}${output("[for i in range(999) : sha512(local.v22)]")}`,
  "lengths of a big string": `${chain(22, '"éb"', (last) => `"\${${last}}\${${last}}"`)}${output("[for i in range(999) : length(local.v22)]")}`,
  "searches of a big string": `${chain(20, '"ab"', (last) => `"\${${last}}\${${last}}"`)}${output('[for i in range(999) : length(regexall("(a|b){1,200}c", local.v20))]')}`,
  "a big string split up": `${chain(22, '"ab"', (last) => `"\${${last}}\${${last}}"`)}${output('length(split("", local.v22))')}`,
  "a big string in every instance": `${chain(22, '"ab"', (last) => `"\${${last}}\${${last}}"`)}resource "terraform_data" "a" {\n  count = 1000\n  input = local.v22\n}\n`,
  "a big string many times in one value": `${chain(22, '"ab"', (last) => `"\${${last}}\${${last}}"`)}${output("[for i in range(999) : local.v22]")}`,
  "compression of a big string": `${chain(22, '"ab"', (last) => `"\${${last}}\${${last}}"`)}${output("[for i in range(999) : length(base64gzip(local.v22))]")}`,
  "comparisons of big values": `${chain(18, "[1]", (last) => `[${last}, ${last}]`)}locals {\n  copy = jsondecode(jsonencode(local.v18))\n}\n${output("[for i in range(999) : local.v18 == local.copy]")}`,
  "objects in loops": output(
    "length([for a in range(999) : length([for b in range(999) : { for c in range(999) : c => a }])])",
  ),
  "calls in loops": output(
    'length([for a in range(999) : [for b in range(999) : [for c in range(999) : c if cidrsubnet("10.0.0.0/8", 12, c) == ""]]])',
  ),
  "errors in loops": output(
    'length([for a in range(999) : [for b in range(999) : [for c in range(999) : c if can(tonumber("x"))]]])',
  ),
  "divisions in loops": output(
    'length([for a in range(999) : [for b in range(999) : [for c in range(999) : c if tostring(c / 7) == ""]]])',
  ),
  "patterns in loops": output(
    'length([for a in range(999) : [for b in range(999) : can(regex("\\\\pL{99}${a}${b}", "x"))]])',
  ),
  "templates in loops": output(
    '"%{for a in range(999)}%{for b in range(999)}%{for c in range(999)}%{endfor}%{endfor}%{endfor}"',
  ),
  "many big values": output(
    "length([for a in range(999) : length(distinct(flatten([for b in range(999) : range(999)])))])",
  ),
  "values kept in many locals": `locals {\n${lines(200, (i) => `v${i} = [for a in range(999) : [for b in range(400) : "\${a}-\${b}-${i}"]]`)}\n}\n`,
  "dynamic blocks in loops": `data "cloudinit_config" "a" {\n  count = 1000\n  dynamic "part" {\n    for_each = flatten([for a in range(99) : range(999)])\n    content {\n      content = part.value\n    }\n  }\n}\n`,
  "a splat that fails for each element": WIDE + tried("local.list[*].x"),
  "missing keys in loops": WIDE + tried("local.map.nope"),
  "conversions of an arm in loops": WIDE + tried("a > 1 ? local.list : []"),
  "spread arguments in loops": WIDE + tried("coalesce(local.list...)"),
  "a big unknown value in loops": `${WIDE}locals {\n  late = concat(local.list, [timestamp()])\n}\n${tried("try(local.late)")}`,
  "a big string as a number": longText('"x"') + tried("local.v22 + 1"),
  "a big string of digits as a number": longText('"1"') + tried("local.v22 + 1"),
  "a big string of digits and dots as a number": longText('"1."') + tried("local.v22 + 1"),
  "a big string as a key": longText('"é"') + tried("{ (local.v22) = 1 }"),
  "a big string as a module's key": {
    "main.tf": `${longText('"x"')}module "m" {\n  source = "./m"\n  for_each = toset([local.v20])\n}\n`,
    "m/main.tf": resource("a", "count = 10000"),
  },
  "a big set for each module instance": {
    "main.tf": WIDE + called(10000, "local.list"),
    "m/main.tf": 'variable "v" {\n  type = set(string)\n}\n',
  },
  "a big output from each module instance": {
    "main.tf": called(10000, "flatten([for a in range(500) : [for b in range(1000) : 1]])"),
    "m/main.tf": `variable "v" {}\n${output("var.v")}`,
  },
  "10,000 resources that each need the last": lines(10000, (i) =>
    resource(`a${i}`, i ? `input = terraform_data.a${i - 1}.id` : ""),
  ),
  "JSON in a string, far indented":
    chain(18, '"1,"', (last) => `"\${${last}}\${${last}}"`) +
    resource("a", `input = "${nested(200, "[", "${local.v18}1", "]")}"`),
  "a big value to print at the console": {
    "main.tf": chain(19, "[1]", (last) => `[${last}, ${last}]`),
    args: ["console", nested(150, "[", "local.v19", "]")],
  },
  "a huge set of blocks": resource(
    "a",
    'name = "abc"\ndynamic "global_secondary_index" {\nfor_each = flatten([for a in range(8) : range(1000)])\ncontent {\nname = "index${global_secondary_index.key}"\nhash_key = "a"\nprojection_type = "ALL"\n}\n}',
  ).replace("terraform_data", "aws_dynamodb_table"),
  "a costly password hash": 'resource "terraform_data" "a" {\n  input = bcrypt("a", 31)\n}\n',
  "modules that call modules twice": Object.fromEntries(
    Array.from({ length: 40 }, (_, i) => [
      `${"m/".repeat(i)}main.tf`,
      i < 39 ? 'module "a" {\n  source = "./m"\n}\nmodule "b" {\n  source = "./m"\n}\n' : "",
    ]),
  ),
};

/** Each with the value of its output `o`. */
export const LEGITIMATE = {
  "128 levels of brackets": [output(`length(flatten(${nested(126, "[", "1", "]")}))`), 1],
  "128 levels of calls": [output(nested(128, "abs(", "1", ")")), 1],
  "128 levels of conditions": [output(nested(128, "false ? 0 : ", "1", "")), 1],
  "60 levels of templates in loops": [output(`length(flatten(${nested(60, '[for v in [1] : "${', "v", '}"]')}))`), 1],
  "a chain of 999 operators": [output(Array(1000).fill("1").join(" + ")), 1000],
  "a value of 250 levels": [
    chain(250, "1", (last) => `[${last}]`) + output("length(yamldecode(jsonencode(local.v250)))"),
    1,
  ],
  "3,000 searches among 3,000": [
    `locals {\n  all = flatten([for a in range(3) : [for b in range(1000) : "\${a}-\${b}"]])\n}\n${output("length([for one in local.all : one if contains(local.all, one)])")}`,
    3000,
  ],
  "20,000 rows through functions": [
    output(
      'length(flatten([for a in range(20) : [for b in range(1000) : merge({ a = a }, { net = cidrsubnet("10.0.0.0/8", 12, b), hash = sha256(jsonencode([a, b])), digits = regex("[0-9]+", "n${b}") })]]))',
    ),
    20000,
  ],
  "a 1 MB map": [
    `locals {\n m = {\n${lines(40000, (i) => `  "key-${i}" = "value-${i}"`)}\n }\n}\n${output("length(local.m)")}`,
    40000,
  ],
  "5,000 chained locals": [chain(5000, "0", (last) => `${last} + 1`) + output("local.v5000"), 5000],
  "5,000 instances that refer to 5,000 others": [
    `resource "terraform_data" "a" {\n  count = 5000\n  input = count.index\n}
resource "terraform_data" "b" {\n  count = 5000\n  input = terraform_data.a[count.index].input\n}\n${output("terraform_data.b[4999].input")}`,
    4999,
  ],
  "5,000 instances that pick from a splat of 5,000": [
    resource("a", "count = 5000\ninput = count.index") +
      resource("b", "count = 5000\ninput = element(terraform_data.a[*].input, count.index)") +
      output("terraform_data.b[4999].input"),
    4999,
  ],
  "3,000 module instances that pick from 3,000 others": [
    {
      "main.tf": `${called(3000, "count.index")}${called(3000, "element(module.m[*].o, count.index)").replace('"m"', '"n"')}${output("module.n[2999].o")}`,
      "m/main.tf": `variable "v" {}\n${output("var.v")}`,
    },
    2999,
  ],
  "2,000 resources that each need the last": [
    lines(2000, (i) => resource(`a${i}`, `input = ${i ? `terraform_data.a${i - 1}.input` : 7}`)) +
      output("terraform_data.a1999.input"),
    7,
  ],
  "30 nested modules": [
    Object.fromEntries([
      ...Array.from({ length: 30 }, (_, i) => [
        `${"m/".repeat(i)}main.tf`,
        `module "m" {\n  source = "./m"\n}\n${output("module.m.o + 1")}`,
      ]),
      [`${"m/".repeat(30)}main.tf`, output("0")],
    ]),
    30,
  ],
  "a recursive template that ends": [
    {
      "main.tf": output('templatefile("t", { n = 3 })'),
      t: '%{ if n > 0 }${n}${templatefile("t", { n = n - 1 })}%{ endif }',
    },
    "321",
  ],
};
