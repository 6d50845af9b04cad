// Talks to a real provider directly, over its gRPC plugin protocol. A call takes about a millisecond, where a run of
// OpenTofu takes seconds.
//
//   const aws = await Plugin.start("aws", "6.46.0");
//   await aws.validate("resource", "aws_vpc", { cidr_block: "ten" });
//   await aws.configure();
//   await aws.plan("aws_vpc", { id: "vpc-1", cidr_block: "10.0.0.0/16" }, { cidr_block: UNKNOWN });
//   aws.stop();
//
// Invariant: it starts a provider only from an empty network namespace (`unshare -n node SCRIPT`), with dummy
// credentials and no environment but PATH.
import { spawn } from "node:child_process";
import fs from "node:fs";
import http2 from "node:http2";
import net from "node:net";
import { homedir, networkInterfaces, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { decodeValue } from "./msgpack.mjs";
import { readSchemas } from "./plugin/schemas.mjs";
import { offlineSettings } from "./plugin/settings.mjs";
import { packObject, packTyped, proposed } from "./plugin/values.mjs";
import { send } from "./plugin/wire.mjs";

export { UNKNOWN } from "./msgpack.mjs";

/**
 * @typedef {import("./schema.mjs").Mode} Mode
 * @typedef {(string | number)[]} Path
 * @typedef {{ severity: "error" | "warning", summary: string, detail: string, path: Path }} Diagnostic
 * @typedef {{ state: any, diagnostics: Diagnostic[] }} Outcome
 * @typedef {{ session: http2.ClientHttp2Session, protocol: 5 | 6, end: () => void, log: () => string }} Connection
 */

const ORACLE = process.env.PLANPAD_ORACLE ?? join(homedir(), ".cache/planpad-oracle");
const WORK = process.env.PLANPAD_MEASURE ?? join(homedir(), ".cache/planpad-measure");
const DEAD = "127.0.0.1:9";
/** Each library logs every call unless it is told not to, which takes longer than the call. */
const LOGS = ["", "_SDK", "_SDK_PROTO", "_SDK_MUX", "_SDK_FRAMEWORK", "_SDK_HELPER_SCHEMA", "_PROVIDER"];
const ENV = {
  PATH: [fileURLToPath(new URL("bin", import.meta.url)), process.env.PATH].join(delimiter),
  // The protocol's published constant, by which a provider knows that it was not started by hand.
  TF_PLUGIN_MAGIC_COOKIE: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
  PLUGIN_PROTOCOL_VERSIONS: "5,6",
  ...Object.fromEntries(LOGS.map((suffix) => [`TF_LOG${suffix}`, "off"])),
  GOGC: "400",
  GOMAXPROCS: "1",
  ARM_PROVIDER_ENHANCED_VALIDATION: "false",
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_ENDPOINT_URL: `http://${DEAD}`,
  AWS_MAX_ATTEMPTS: "1",
  GCE_METADATA_HOST: DEAD,
  HTTP_PROXY: `http://${DEAD}`,
  HTTPS_PROXY: `http://${DEAD}`,
};
const ABILITIES = { writeOnly: true };
/** How much of the provider's output is kept, to explain a crash. */
const LOG_BYTES = 20_000;

// A signal would end this process without its `exit` event, and leave the providers running.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

/** The provider ended or did not answer in time. After a crash, the next call starts it again. */
export class NoAnswer extends Error {}

/** One running provider. Values are plain JavaScript, as `plugin/values.mjs` describes. */
export class Plugin {
  /** A plan that calls the provider's API may retry for minutes. */
  timeoutMs = 30_000;
  /** @type {Promise<Connection> | undefined} */
  #connection;
  /** @type {object | undefined} */
  #configuration;
  /** @type {import("./plugin/schemas.mjs").Schemas} */
  schemas = /** @type {any} */ (undefined);

  /**
   * @param {string} name
   * @param {string} version
   */
  constructor(name, version) {
    this.name = name;
    this.version = version;
  }

  /**
   * The schemas are asked for once, and kept on disk. The process itself starts with the first call.
   * @param {string} name
   * @param {string} version One that `install-oracle` has installed.
   */
  static async start(name, version) {
    const plugin = new Plugin(name, version);
    const file = join(WORK, `${name}-${version}`, "plugin-schemas.json");
    if (!fs.existsSync(file)) {
      const schemas = readSchemas(await plugin.#call("schemas", {}, 10 * 60_000));
      fs.mkdirSync(join(file, ".."), { recursive: true });
      fs.writeFileSync(`${file}.${process.pid}`, JSON.stringify(schemas));
      fs.renameSync(`${file}.${process.pid}`, file);
    }
    plugin.schemas = JSON.parse(fs.readFileSync(file, "utf8"));
    return plugin;
  }

  /**
   * Needed before `plan` and `read`.
   * @param {object} [settings] Arguments of the `provider` block, beside those that let it start offline.
   */
  async configure(settings = {}) {
    const { block } = this.schemas.provider;
    const config = packObject(block, { ...offlineSettings(this.name, block), ...settings });
    const request = { version: "1.11.5", config, abilities: ABILITIES };
    const errors = diagnosticsOf(await this.#call("configure", request, 120_000)).filter(isError);
    if (errors.length > 0) throw new Error(`${this.name} refuses its settings: ${JSON.stringify(errors)}`);
    this.#configuration = request;
  }

  /**
   * OpenTofu's own checks, such as those of required arguments and of the number of blocks, are not made.
   * @param {Mode} mode
   * @param {string} type
   * @param {object} config
   */
  async validate(mode, type, config) {
    const request = { type, config: packObject(this.block(mode, type), config), abilities: ABILITIES };
    return diagnosticsOf(await this.#call(mode, request));
  }

  /**
   * One planning call. OpenTofu ignores a path of `replacing` whose value does not change, and plans a replacement again
   * with no prior state.
   * @param {string} type
   * @param {object | null} prior Null to create.
   * @param {object} config
   * @returns {Promise<{ planned: any, replacing: Path[], sdk: boolean, diagnostics: Diagnostic[] }>}
   */
  async plan(type, prior, config) {
    const block = this.block("resource", type);
    const response = await this.#call("plan", {
      type,
      prior: packObject(block, prior),
      proposed: packObject(block, proposed(block, prior, config)),
      config: packObject(block, config),
      abilities: ABILITIES,
    });
    const { planned, replacing, sdk } = response;
    return { planned: unpack(planned), replacing: replacing.map(pathOf), sdk, diagnostics: diagnosticsOf(response) };
  }

  /**
   * Reads a data source.
   * @param {string} type
   * @param {object} config
   */
  async read(type, config) {
    return outcomeOf(await this.#call("read", { type, config: packObject(this.block("data", type), config) }));
  }

  /**
   * @param {string} type
   * @param {number} version Of the schema that `attributes` were written with.
   * @param {object} attributes As in a state file.
   */
  async upgrade(type, version, attributes) {
    return outcomeOf(await this.#call("upgrade", { type, version, state: raw(attributes) }));
  }

  /**
   * Moves an object between two types of this provider.
   * @param {string} from
   * @param {string} to
   * @param {object} attributes As in a state file.
   */
  async move(from, to, attributes) {
    const provider = `registry.opentofu.org/hashicorp/${this.name}`;
    const version = this.schemas.resource[from]?.version;
    return outcomeOf(await this.#call("move", { provider, from, version, state: raw(attributes), to }));
  }

  /**
   * Calls a provider function. A result of no fixed type is a pair of its type's JSON and itself.
   * @param {string} name
   * @param {unknown[]} values
   * @returns {Promise<{ result?: any, error?: string }>}
   */
  async callFunction(name, values) {
    const { parameters = [], variadic = "dynamic" } = this.schemas.functions[name] ?? {};
    const packed = values.map((value, at) => packTyped(parameters[at] ?? variadic, value));
    const { result, error } = await this.#call("function", { name, arguments: packed });
    return error ? { error: error.text } : { result: unpack(result) };
  }

  /**
   * @param {Mode} mode
   * @param {string} type
   */
  block(mode, type) {
    const schema = this.schemas[mode][type];
    if (!schema) throw new TypeError(`${this.name} ${this.version} has no ${mode} ${type}`);
    return schema.block;
  }

  /** Ends the provider's process. */
  async stop() {
    const connection = this.#connection;
    this.#connection = undefined;
    (await connection)?.end();
  }

  /**
   * @param {import("./plugin/wire.mjs").Call} call
   * @param {object} request
   */
  async #call(call, request, timeoutMs = this.timeoutMs) {
    this.#connection ??= this.#connect();
    const used = this.#connection;
    const { session, protocol, log } = await used;
    try {
      return await send(session, protocol, call, request, timeoutMs);
    } catch (error) {
      // The socket closes a moment after the stream that a crash cuts off.
      await new Promise((resolve) => setTimeout(resolve, 100));
      if ((session.closed || session.destroyed) && this.#connection === used) await this.stop();
      throw new NoAnswer(`${error} ${/^panic: .*/m.exec(log())?.[0] ?? ""}`.trim());
    }
  }

  async #connect() {
    const connection = await launch(binaryOf(this.name, this.version));
    const { session, protocol } = connection;
    if (this.#configuration) await send(session, protocol, "configure", this.#configuration, 120_000);
    return connection;
  }
}

/** @param {Diagnostic} diagnostic */
export const isError = ({ severity }) => severity === "error";

/**
 * @param {string} name
 * @param {string} version
 */
export function binaryOf(name, version) {
  const folder = join(ORACLE, "mirror/registry.opentofu.org/hashicorp", name, version);
  const [platform] = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  if (!platform) throw new Error(`${folder} is missing: run install-oracle --clouds first`);
  // The oldest programs have a suffix after the version.
  return join(folder, platform, fs.readdirSync(join(folder, platform))[0] ?? "");
}

/**
 * @param {string} binary
 * @returns {Promise<Connection>}
 */
async function launch(binary) {
  const isIsolated = Object.values(networkInterfaces()).every((all) => all?.every(({ internal }) => internal));
  if (!isIsolated) throw new Error("a provider may run only with no network: use `unshare -n node SCRIPT`");
  const home = fs.mkdtempSync(join(tmpdir(), "planpad-plugin-"));
  const child = spawn(binary, { cwd: home, env: { ...ENV, HOME: home, TMPDIR: home }, stdio: "pipe" });
  const kill = () => {
    child.kill("SIGKILL");
    fs.rmSync(home, { recursive: true, force: true });
  };
  process.on("exit", kill);
  let log = "";
  child.stderr.on("data", (chunk) => (log = (log + chunk).slice(-LOG_BYTES)));

  for await (const line of createInterface(child.stdout)) {
    const [, protocol, path] = /^1\|([56])\|unix\|([^|]+)\|grpc/.exec(line) ?? [];
    if (!path) continue;
    const session = http2.connect("http://provider", {
      createConnection: () => net.connect(path),
      maxSessionMemory: 500,
    });
    // Each open call reports the error itself.
    session.on("error", () => {});
    const end = () => {
      session.destroy();
      process.off("exit", kill);
      kill();
    };
    return { session, protocol: protocol === "5" ? 5 : 6, end, log: () => log };
  }
  throw new Error(`${binary} did not start: ${log}`);
}

/** @param {object} attributes */
const raw = (attributes) => ({ json: Buffer.from(JSON.stringify(attributes)) });

/** @param {{ msgpack: Uint8Array } | null} value */
const unpack = (value) => (value?.msgpack.length ? decodeValue(value.msgpack) : null);

/** @type {(response: any) => Outcome} */
const outcomeOf = (response) => ({ state: unpack(response.state), diagnostics: diagnosticsOf(response) });

/** @type {(path: { steps: any[] } | null) => Path} */
const pathOf = (path) => path?.steps.map((step) => step[step.selector]) ?? [];

/** @type {(response: { diagnostics: any[] }) => Diagnostic[]} */
const diagnosticsOf = ({ diagnostics }) =>
  diagnostics.map(({ severity, summary, detail, path }) => ({
    severity: severity === 2 ? "warning" : "error",
    summary,
    detail,
    path: pathOf(path),
  }));
