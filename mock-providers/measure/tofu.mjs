// Runs the real OpenTofu with one cloud provider, in a working folder outside the repository.
//
// Invariant: it runs in an empty network namespace with dummy credentials, and inherits no environment but PATH.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {import("./clouds.mjs").Cloud} Cloud */

const ORACLE = process.env.PLANPAD_ORACLE ?? join(homedir(), ".cache/planpad-oracle");
const WORK = process.env.PLANPAD_MEASURE ?? join(homedir(), ".cache/planpad-measure");
const STAND_INS = fileURLToPath(new URL("bin", import.meta.url));
const DEAD = "127.0.0.1:9";
const ENV = {
  PATH: [STAND_INS, process.env.PATH].join(delimiter),
  TF_CLI_CONFIG_FILE: join(ORACLE, "tofurc"),
  TF_INPUT: "0",
  TF_LOG: "error",
  CHECKPOINT_DISABLE: "1",
  // Memory for time: the providers otherwise spend most of their start collecting garbage.
  GOGC: "400",
  ARM_PROVIDER_ENHANCED_VALIDATION: "false",
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_ENDPOINT_URL: `http://${DEAD}`,
  AWS_MAX_ATTEMPTS: "1",
  GCE_METADATA_HOST: DEAD,
  HTTP_PROXY: `http://${DEAD}`,
  HTTPS_PROXY: `http://${DEAD}`,
};

/** @param {Cloud} cloud */
export function workFolder(cloud) {
  const folder = join(WORK, `${cloud.name}-${cloud.version}`);
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

/**
 * An initialised configuration folder that holds only the provider's settings.
 * @param {Cloud} cloud
 */
export function freshConfiguration(cloud) {
  const address = `registry.opentofu.org/hashicorp/${cloud.name}`;
  const installed = join(ORACLE, "mirror", address, cloud.version);
  if (!fs.existsSync(installed)) throw new Error(`${installed} is missing: run install-oracle --clouds first`);

  const folder = join(workFolder(cloud), "run");
  fs.rmSync(folder, { recursive: true, force: true });
  // What `tofu init` would leave, but with no hashes: checking one reads the whole binary on every run.
  fs.mkdirSync(join(folder, ".terraform/providers", address, cloud.version), { recursive: true });
  for (const platform of fs.readdirSync(installed)) {
    fs.symlinkSync(join(installed, platform), join(folder, ".terraform/providers", address, cloud.version, platform));
  }
  fs.writeFileSync(join(folder, ".terraform.lock.hcl"), `provider "${address}" {\nversion = "${cloud.version}"\n}\n`);
  const markers = Object.entries(cloud.markers).map(([name, value]) => `${name} = "${value}"`);
  fs.writeFileSync(
    join(folder, "main.tf"),
    [`provider "${cloud.name}" {`, cloud.settings, ...markers, "}\n"].join("\n"),
  );
  return folder;
}

/**
 * @param {string} folder
 * @param {string[]} args
 */
export function tofu(folder, args) {
  const command = ["-n", join(ORACLE, "tofu/bin/tofu"), ...args];
  const env = { ...ENV, HOME: folder };
  const done = spawnSync("unshare", command, { cwd: folder, env, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (done.error) throw done.error;
  if (done.signal) throw new Error(`OpenTofu ended with ${done.signal}`);
  return done;
}
