// `init` and `get`: downloads what the engine says is missing, and asks it again until nothing is.
//
// Invariant: after a failure that may pass, nothing is written. Only a module that does not exist leaves the others
// to be installed, since it would otherwise hold them back for good.
import { diagnosticOf, isKind } from "../diagnostics.js";
import * as Code from "../generated/codes.js";
import type { MissingModule, ModuleOrigin } from "../generated/types.js";
import type { Session } from "../session-types.js";
import type { Content, Diagnostic, Request, Result } from "../types.js";
import { Client, DownloadError, type Network } from "./client.js";
import { hashOfFiles } from "./digest.js";
import { Installed } from "./installed.js";
import { neededFiles } from "./needed.js";
import { filesOf, MAX_PACKAGES } from "./pinned.js";
import type { Pin } from "./pins.js";
import { openRepository, type Repository } from "./repository.js";
import { versionsOf } from "./versions.js";

/** What is asked of the engine. It may be in a worker, or see a real folder. */
export interface Installer {
  run(request: Request): Promise<Result & { missingModules?: MissingModule[] }>;
  ask: Session["ask"];
}

/** Runs any command. For `init` and `get`, it first downloads the remote modules that are missing. */
export async function downloadModules(engine: Installer, request: Request, network: Network): Promise<Result> {
  const first = await engine.run(request);
  if (!request.args.some((word) => word === "init" || word === "get")) return first;
  const { globals, command, isStream } = await engine.ask(["commands.read", request.args]);
  if (command?.name !== "init" && command?.name !== "get") return first;
  const isOn = (name: string) => command.flags.findLast((flag) => flag.name === name)?.value;
  const isUpgrade = first.ok && isOn("get") !== "false" && (isOn("upgrade") ?? isOn("update")) === "true";
  if (!isUpgrade && !first.missingModules?.some(({ origin }) => origin)) return first;

  const root = cleanFolder(globals.findLast(([name]) => name === "chdir")?.[1] ?? ".");
  const download = new Download(engine, new Client(network));
  const failed = async (result: Result, errors: Diagnostic[]): Promise<Result> => {
    const pairs = errors.map(({ summary, detail }): [string, string] => [summary, detail]);
    const text = isStream ? await engine.ask(["commands.streamErrors", [pairs, request.now ?? null]]) : result.text;
    return { ...result, ok: false, text, diagnostics: [...errors, ...result.diagnostics] };
  };
  try {
    const installed = new Installed(request.files, root);
    if (isUpgrade) installed.release(() => true);
    const last = await download.all(request, installed, isUpgrade ? undefined : first);
    const wrote = { ...last.wrote, ...installed.wrote };
    const result = { ...last, wrote, text: isStream ? last.text : download.log + last.text };
    return download.absent.length ? await failed(result, download.absent) : result;
  } catch (error) {
    if (!(error instanceof DownloadError)) throw error;
    return failed({ ...first, text: "", wrote: {} }, [{ ...error.diagnostic, hints: ["Nothing was changed."] }]);
  }
}

/** What one command has learnt and done so far. */
class Download {
  /** A line for each package and each call, as a terminal shows them. */
  log = "";
  /** The errors of the modules that do not exist. */
  readonly absent: Diagnostic[] = [];
  readonly #engine: Installer;
  readonly #client: Client;
  readonly #versions = new Map<string, Promise<string[]>>();
  readonly #repositories = new Map<string, Promise<Repository>>();
  readonly #verified = new Set<Pin>();

  constructor(engine: Installer, client: Client) {
    this.#engine = engine;
    this.#client = client;
  }

  /** Gives the engine's answer once all that can be had is there. Each round finds one more level of calls. */
  async all(request: Request, installed: Installed, known?: Awaited<ReturnType<Installer["run"]>>): Promise<Result> {
    const tried = new Set<string>();
    const ask = () => this.#engine.run({ ...request, files: installed.files });
    for (let result = known ?? (await ask()); ; result = await ask()) {
      const fresh = (result.missingModules ?? []).filter(({ key, origin }) => origin && !tried.has(key));
      if (!fresh.length) return result;
      for (const missing of fresh) {
        tried.add(missing.key);
        if (missing.origin) await this.#attempt(missing, missing.origin, installed);
      }
    }
  }

  async #attempt(missing: MissingModule, origin: ModuleOrigin, installed: Installed): Promise<void> {
    try {
      await this.#install(missing, origin, installed);
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      const call = `module.${missing.key.replaceAll(".", ".module.")}`;
      const detail = `\`${call}\` comes from \`${origin.registry ?? `github.com/${origin.repository}`}\`. ${error.message}`;
      const headline = isKind(error.diagnostic, Code.DownloadFailed) ? Code.FailedToDownloadModule : error.diagnostic;
      if (error.kind !== "absent") throw new DownloadError(error.kind, detail, headline);
      const hints = ["To plan without it, run `stub` for outputs that you can edit."];
      this.absent.push({ ...diagnosticOf("error", headline, detail), hints });
    }
  }

  async #install(missing: MissingModule, origin: ModuleOrigin, installed: Installed): Promise<void> {
    const asked = origin.registry ? undefined : (origin.ref ?? "HEAD");
    const isOfOrigin = (pin: Pin) =>
      pin.repository.toLowerCase() === origin.repository.toLowerCase() && pin.asked === asked;
    const own = installed.pins.find((pin) => isOfOrigin(pin) && pin.calls.includes(missing.key));
    const isAllowed = own && (!origin.registry || (await this.#choose(missing, [own.ref])));
    const wanted = asked ?? (isAllowed ? own.ref : await this.#newest(missing, origin));
    // Calls of one version share one copy, so that it is downloaded and parsed once.
    const shared = isAllowed ? own : installed.pins.find((pin) => isOfOrigin(pin) && (asked || pin.ref === wanted));
    const files = shared ? await this.#pinnedFiles(shared, installed) : new Map<string, Content>();
    const what = `${origin.registry ?? origin.repository} ${wanted}`;
    let ref = shared?.ref ?? wanted;
    if (!shared?.entries.includes(origin.folder)) {
      if (!shared && installed.pins.length >= MAX_PACKAGES) {
        throw new DownloadError("too-large", `Planpad downloads at most ${MAX_PACKAGES} packages for one root module.`);
      }
      const repository = await this.#open(origin.repository, ref);
      await this.#addModule(files, repository, origin.folder, what);
      ref = repository.ref;
    }

    // What the call used before goes, with the modules that it called.
    if (!isAllowed) {
      const isBelow = (key: string) => `${key}.`.startsWith(`${missing.key}.`);
      installed.release((key) => isBelow(key) && !shared?.calls.includes(key));
    }
    const folder = shared?.folder ?? installed.freeFolder(missing.key);
    const fresh = { repository: origin.repository, ref, asked, folder, calls: [], entries: [], files: [], hash: "" };
    const pin: Pin = shared ?? fresh;
    pin.entries = [...new Set([...pin.entries, origin.folder])];
    pin.files = [...files.keys()].sort();
    pin.hash = await hashOfFiles(files);
    this.#verified.add(pin);
    const place = installed.add(missing, origin.folder, pin, files);
    this.log += `Downloading ${what} for ${missing.key}...\n- ${missing.key} in ${place}\n`;
  }

  /** The copy in the workspace if it is whole, and else a new one. */
  async #pinnedFiles(pin: Pin, installed: Installed): Promise<Map<string, Content>> {
    const present = installed.filesOf(pin);
    return this.#verified.has(pin) || (await hashOfFiles(present)) === pin.hash ? present : filesOf(this.#client, pin);
  }

  async #addModule(files: Map<string, Content>, repository: Repository, folder: string, what: string): Promise<void> {
    const read = async (paths: string[]) => {
      const fresh = await repository.read(
        paths.filter((path) => !files.has(path)),
        what,
      );
      return Object.fromEntries(paths.map((path) => [path, files.get(path) ?? fresh[path] ?? ""]));
    };
    const ask: Session["ask"] = (query) => this.#engine.ask(query);
    const needed = Object.entries(
      await neededFiles({ ask, paths: repository.files.keys(), folder, isRoot: false, read }),
    );
    if (!needed.length) {
      throw new DownloadError(
        "absent",
        `\`${what}\` has no module ${folder === "." ? "at its top" : `in \`${folder}\``}.`,
      );
    }
    for (const [path, content] of needed) files.set(path, content);
  }

  async #newest(missing: MissingModule, { registry, repository }: ModuleOrigin): Promise<string> {
    const versions = await remembered(this.#versions, repository, () =>
      versionsOf(this.#client, registry ?? "", repository),
    );
    const chosen = await this.#choose(missing, versions);
    if (chosen) return chosen;
    const newest = await this.#engine.ask(["modules.choose", [null, versions]]);
    const detail = newest
      ? `No version meets \`${missing.constraint}\`. The newest is ${newest}.`
      : "It has no released version.";
    throw new DownloadError("absent", detail, Code.UnresolvableModuleVersionConstraint);
  }

  #choose({ constraint }: MissingModule, versions: string[]): Promise<string | null> {
    return this.#engine.ask(["modules.choose", [constraint, versions]]);
  }

  #open(name: string, ref: string): Promise<Repository> {
    return remembered(this.#repositories, `${name}@${ref}`, () => openRepository(this.#client, name, ref));
  }
}

function remembered<T>(known: Map<string, T>, key: string, make: () => T): T {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

/** The engine has found the folder, so it does not lead out of the workspace. */
function cleanFolder(typed: string): string {
  const names: string[] = [];
  for (const name of typed.split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return names.join("/") || ".";
}
