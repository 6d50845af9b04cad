// Makes stories: a configuration of resources and modules, edited between applies, as the text of a case.
const REPETITIONS = [
  "",
  "",
  "count = 1",
  "count = 2",
  "count = 0",
  'for_each = toset(["x"])',
  'for_each = toset(["x", "y"])',
  "enabled = false",
  "enabled = true",
  "count = 3",
  "for_each = { y = 1, z = 2 }",
];
const LIFECYCLES = [
  "",
  "",
  "",
  "create_before_destroy = true",
  "create_before_destroy = true",
  "ignore_changes = [input]",
  "ignore_changes = all",
  "trigger",
  "trigger",
  "prevent_destroy = true",
  "ignore_changes = [triggers_replace]",
];

/** A block refers only to earlier ones, so that there is no cycle. */
function newBlock(random, blocks, serial) {
  const kind = random.pick(["terraform_data", "terraform_data", "null_resource", "module", "data"]);
  const block = { kind, name: `b${serial}`, repetition: random.pick(REPETITIONS), text: 0, trigger: 0, secret: false };
  block.isKeyed = random.chance(0.3);
  block.hasLocal = random.chance(0.25);
  block.hasCondition = random.chance(0.15);
  for (const change of [pickLifecycle, pickLink, pickLink]) change(random, block, blocks);
  return block;
}

const pickLifecycle = (random, block) => (block.lifecycle = random.pick(LIFECYCLES));

function pickLink(random, block, blocks) {
  const earlier = blocks.slice(0, blocks.includes(block) ? blocks.indexOf(block) : blocks.length);
  block[random.pick(["uses", "keyedBy", "after"])] = random.chance(0.8) ? random.pick(earlier) : undefined;
}

const addressOf = ({ kind, name }) => (kind === "data" ? `data.null_data_source.${name}` : `${kind}.${name}`);

function idsOf(block) {
  const attribute = block.kind === "data" ? "outputs" : "id";
  return block.repetition.startsWith("for_each")
    ? `values(${addressOf(block)})[*].${attribute}`
    : `${addressOf(block)}[*].${attribute}`;
}

const read = (block) => (block.hasLocal ? `local.${block.name}` : idsOf(block));

function blockText(block, blocks) {
  const [uses, keyedBy, after] = [block.uses, block.keyedBy, block.after].map((other) =>
    blocks.includes(other) ? other : undefined,
  );
  const joined = (text, other) =>
    `"${text}${other ? `\${jsonencode(${read(other)}) == "" ? "" : length(${read(other)})}` : ""}"`;
  const input = block.secret ? `sensitive(${joined(block.text, uses)})` : joined(block.text, uses);
  const key = { count: "${count.index}", for_e: "${each.key}" }[block.repetition.slice(0, 5)] ?? "";
  const trigger = joined(`${block.trigger}${block.isKeyed ? key : ""}`, keyedBy);
  const isManaged = block.kind !== "module" && block.kind !== "data";
  const watched =
    after && after.kind !== "module" && after.kind !== "data" && !/0|false/.test(after.repetition)
      ? `replace_triggered_by = [${addressOf(after)}]`
      : "";
  const rule =
    block.lifecycle === "trigger"
      ? watched
      : block.lifecycle.replace(/input|triggers_replace/, (name) =>
          block.kind === "null_resource" ? "triggers" : name,
        );
  const lifecycle = [block.repetition.startsWith("enabled") ? block.repetition : "", isManaged ? rule : ""].filter(
    Boolean,
  );
  const [header, ...body] = {
    terraform_data: [`resource "terraform_data" "${block.name}"`, `input = ${input}`, `triggers_replace = ${trigger}`],
    null_resource: [`resource "null_resource" "${block.name}"`, `triggers = { a = ${input}, b = ${trigger} }`],
    data: [`data "null_data_source" "${block.name}"`, `inputs = { a = ${input} }`, 'has_computed_default = "x"'],
    module: [`module "${block.name}"`, 'source = "./m"', `input = ${input}`, `key = ${trigger}`],
  }[block.kind];
  if (block.hasCondition && block.kind !== "module")
    lifecycle.push("precondition {", '  condition = path.module == "."', '  error_message = "No."', "}");
  if (!block.repetition.startsWith("enabled")) body.push(block.repetition);
  if (after) body.push(`depends_on = [${addressOf(after)}]`);
  if (lifecycle.length) body.push("lifecycle {", ...lifecycle.map((line) => `  ${line}`), "}");
  return `${header} {\n${body
    .filter(Boolean)
    .map((line) => `  ${line}\n`)
    .join("")}}\n${block.hasLocal ? `locals { ${block.name} = ${idsOf(block)} }\n` : ""}`;
}

const moduleText = (random) => `variable "input" {}
variable "key" {}
resource "terraform_data" "a" {
  triggers_replace = var.key
}
resource "terraform_data" "b" {
  input            = var.input
  triggers_replace = ${random.pick(["terraform_data.a.id", "1"])}
  lifecycle {
    create_before_destroy = ${random.pick(["true", "false"])}
  }
}
${random.chance(0.3) ? `module "n" {\n  source = "./n"\n  key = ${random.pick(["var.key", "terraform_data.a.id"])}\n  ${random.pick(["count = 1", "depends_on = [terraform_data.b]"])}\n}\n` : ""}output "id" { value = terraform_data.${random.pick(["a", "b"])}.id }
`;

const INNER_MODULE = `variable "key" {}
resource "terraform_data" "c" {
  triggers_replace = var.key
}
`;

/** The key of one instance, or nothing where the block has no keys. */
function keyOf(random, { repetition }) {
  if (repetition.startsWith("count")) return `[${random.below(2)}]`;
  return repetition.startsWith("for_each") ? `["${random.pick(["x", "y"])}"]` : "";
}

const moved = (from, to) => (from === to ? "" : `moved {\n  from = ${from}\n  to   = ${to}\n}\n`);

/** Gives the `moved` or `removed` block that goes with the edit, if any. */
function edit(random, blocks, serial) {
  const block = random.pick(blocks);
  const from = addressOf(block);
  switch (random.below(9)) {
    case 0:
      block.text += 1;
      break;
    case 1:
      block.trigger += 1;
      break;
    case 2: {
      const old = from + keyOf(random, block);
      block.repetition = random.pick(REPETITIONS);
      return block.kind !== "data" && random.chance(0.5) ? moved(old, from + keyOf(random, block)) : "";
    }
    case 3:
      pickLifecycle(random, block);
      break;
    case 4:
      pickLink(random, block, blocks);
      break;
    case 5:
      block.secret = !block.secret;
      break;
    case 6:
      blocks.push(newBlock(random, blocks, serial));
      break;
    case 7:
      block.name = `b${serial}`;
      return block.kind !== "data" && random.chance(0.8) ? moved(from, addressOf(block)) : "";
    default:
      if (blocks.length === 1) break;
      blocks.splice(blocks.indexOf(block), 1);
      return block.kind !== "data" && random.chance(0.4)
        ? `removed {\n  from = ${from}\n  lifecycle {\n    destroy = ${random.pick([true, false])}\n  }\n}\n`
        : "";
  }
  return "";
}

/** Terraform would refuse most stories at once, so it is given no choice that only OpenTofu has. */
export function story(random, dialect = "opentofu") {
  if (dialect === "opentofu") return storyText(random, "");
  const pick = (items) => random.pick(items.filter((item) => !/^enabled|^ -exclude/.test(item)));
  return storyText({ ...random, pick }, `$ dialect ${dialect}\n`);
}

function storyText(random, opening) {
  const blocks = [];
  let serial = 0;
  for (let left = 2 + random.below(3); left > 0; left--) blocks.push(newBlock(random, blocks, serial++));
  const main = (extra) =>
    `-- main.tf --\n${blocks.map((block) => blockText(block, blocks)).join("")}${extra}output "last" { value = length(${idsOf(blocks.at(-1))}) }\noutput "ends" { value = [${[blocks[0], blocks.at(-1)].map((block) => `length(${read(block)})`).join(", ")}, ${serial}] }\n`;
  let text = `A generated story.\n${opening}-- m/n/main.tf --\n${INNER_MODULE}-- m/main.tf --\n${moduleText(random)}${main("")}$ apply\n`;
  for (let round = 0; round < 2; round++) {
    const extra = Array.from({ length: 1 + random.below(3) }, () => edit(random, blocks, serial++)).join("");
    const chosen = random.pick(blocks);
    const address = addressOf(chosen);
    const instance = address + keyOf(random, chosen) + (chosen.kind === "module" ? ".terraform_data.a" : "");
    const flags = random.pick([
      "",
      "",
      "",
      ` -target=${address}`,
      ` -target=${address}`,
      ` -exclude=${address}`,
      " -refresh=false",
      " -destroy",
      ` -destroy -target=${address}`,
      " -refresh-only",
      ` '-target=${instance}'`,
      chosen.kind === "data" ? "" : ` '-replace=${instance}'`,
      "",
    ]);
    if (random.chance(0.15)) text += `-- m/main.tf --\n${moduleText(random)}`;
    text += `${main(extra)}$ plan${flags}\n${round === 0 ? `$ apply${flags}\n` : ""}`;
  }
  return text;
}
