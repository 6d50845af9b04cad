// Records what the real OpenTofu or Terraform prints for random schemas and edits, which no real provider offers all of.
// usage: node record.mjs FOLDER FIRST_SEED LAST_SEED [terraform] (after tests/conformance/install-oracle)
// `PLANPAD_RECORDS=FOLDER cargo test --test render_recorded` then checks that folder in place of `records/`.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { serve } from "./provider.mjs";
import { body, generator } from "./random.mjs";

const [folder, first, last, dialect = "opentofu"] = process.argv.slice(2);
const PROGRAMS = { opentofu: "tofu/bin/tofu", terraform: "terraform/bin/terraform" };
const TOFU = join(process.env.PLANPAD_ORACLE ?? join(homedir(), ".cache/planpad-oracle"), PROGRAMS[dialect]);
const RESOURCES = 14;
const FATES = ["update", "update", "update", "update", "replace", "replace", "replace", "drift", "drift", "create", "delete", "forget", "import", "generate", "move"];

const reference = (path) => path.map((key) => (/^\w+$/.test(key.attribute ?? "") ? `.${key.attribute}` : `[${JSON.stringify(key.attribute ?? key)}]`)).join("");

/** The second configuration's blocks for one resource. */
function secondText({ type, fate, shape, first, second, relevant }) {
  const resource = (value, name = "x") => `resource "${type}" "${name}" {\n${body(value, shape)}}\n`;
  const imported = `import {\nto = ${type}.x\nid = "it"\n}\n`;
  const readers = relevant.map((path, at) => `output "${type}_${at}" {\nsensitive = true\nvalue = [timestamp(), ${type}.x${reference(path)}]\n}\n`);
  const texts = {
    drift: resource(first) + readers.join(""),
    delete: "",
    forget: `removed {\nfrom = ${type}.x\nlifecycle { destroy = false }\n}\n`,
    import: imported + resource(second),
    generate: imported,
    move: `moved {\nfrom = ${type}.x\nto = ${type}.y\n}\n${resource(second, "y")}`,
  };
  return texts[fate] ?? resource(second);
}

async function record(seed, dir) {
  const { pick, resource } = generator(seed);
  const all = Array.from({ length: RESOURCES }, (_, at) => ({ ...resource(), type: `echo_${at}`, fate: pick(FATES) }));
  const byType = (list, get) => Object.fromEntries(list.map((item) => [item.type, get(item)]));
  const having = (...fates) => all.filter(({ fate }) => fates.includes(fate));
  const world = { schemas: byType(all, (sample) => sample.schema), forces: {}, cloud: {} };
  const socket = join(dir, "provider.sock");
  const server = serve(socket, world);
  const attach = { Protocol: "grpc", ProtocolVersion: 6, Pid: process.pid, Test: true, Addr: { Network: "unix", String: socket } };
  const env = { PATH: process.env.PATH, HOME: dir, CHECKPOINT_DISABLE: "1", TF_REATTACH_PROVIDERS: JSON.stringify({ "hashicorp/echo": attach }) };
  const tofu = async (...args) => (await promisify(execFile)("unshare", ["-n", TOFU, ...args], { cwd: dir, env, maxBuffer: 2 ** 28 })).stdout;
  const apply = async (list, side) => {
    rmSync(join(dir, "terraform.tfstate"), { force: true });
    writeFileSync(join(dir, "main.tf"), list.map((sample) => `resource "${sample.type}" "x" {\n${body(sample[side], sample.shape)}}\n`).join(""));
    await tofu("apply", "-auto-approve", "-no-color");
    return readFileSync(join(dir, "terraform.tfstate"), "utf8");
  };
  try {
    const cloud = JSON.parse(await apply(having("drift", "import", "generate"), "drifted")).resources;
    const state = await apply(all.filter(({ fate }) => !["create", "import", "generate"].includes(fate)), "first");
    const shown = { state, stateText: await tofu("show", "-no-color"), stateJson: await tofu("show", "-json") };
    world.cloud = byType(cloud, (resource) => resource.instances[0].attributes);
    world.forces = byType(having("replace"), (sample) => sample.forces);
    writeFileSync(join(dir, "main.tf"), `resource "terraform_data" "later" { input = jsondecode(timestamp()) }\n${all.map(secondText).join("")}`);
    await tofu("plan", "-no-color", "-out=plan", "-generate-config-out=generated.tf");
    const planJson = (await tofu("show", "-json", "plan")).replace(/,"configuration":.*?(?=,"relevant_attributes":|,"timestamp":)/, "");
    return { dialect, schemas: world.schemas, ...shown, planJson, planText: await tofu("show", "-no-color", "plan") };
  } finally {
    server.close();
  }
}

mkdirSync(folder, { recursive: true });
for (let seed = Number(first); seed <= Number(last); seed++) {
  const dir = mkdtempSync(join(tmpdir(), "planpad-render-"));
  try {
    writeFileSync(join(folder, `${seed}.json`), `${JSON.stringify(await record(seed, dir), null, 1)}\n`);
  } catch (error) {
    // OpenTofu refuses some random configurations, and crashes on others.
    console.error(`seed ${seed} not recorded: ${/^(Error: |runtime error|panic: ).*(\n+.*){0,5}/m.exec(error.stderr)?.[0] ?? String(error).replace(/\s+/g, " ").slice(500, 1300)}`);
  }
  rmSync(dir, { recursive: true });
}
