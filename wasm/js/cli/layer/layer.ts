// The pretend layer over a real folder: the states, the cloud, the selected workspace and the files that providers
// have written or removed. Commands see the folder through it.
//
// Invariant: a pretend state covers the real one until the layer is dropped. Any other file is covered only while the
// real one stays as it was, since an edit that the user makes later must count.

import fs from "node:fs";
import { dirname, resolve } from "node:path";
import { contentOf } from "../../content.js";
import { MODULES_FOLDER, PINS_FILE } from "../../download/pins.js";
import * as Code from "../../generated/codes.js";
import { CLOUD_FILE, STAND_INS_FILE } from "../../scenario/scenario.js";
import type { Content } from "../../types.js";
import { Refusal } from "../command.js";
import { hasObjects } from "./cloud.js";
import {
  CLOUD,
  type Entry,
  fingerprint,
  type LayerRecord,
  OUTSIDE,
  parseRecord,
  printRecord,
  RECORD,
  readStored,
  storedPath,
} from "./record.js";
import { type Changes, commit, exclusively, HOME, isUnsettled } from "./transaction.js";

/** A change to a file that is recorded in the layer, leaving the real file as it is. */
export interface PretendWrite {
  /** That of the real file which it covers, from the folder. */
  path: string;
  /** Null removes the file. */
  content: Content | null;
  isState: boolean;
}

/** What the same command writes to the real folder. */
export interface Alongside {
  /** The SHA-256 of each state among those files, by path. */
  exported: Map<string, string>;
  write(): void;
}

/** A snapshot of `.planpad/`. Open it again to see later writes. */
export class Layer {
  /** What commands see in place of the real files. Null for one that is removed. */
  readonly contents = new Map<string, Content | null>();
  readonly #root: string;
  readonly #record: LayerRecord;
  readonly #cloud: Buffer | undefined;

  /** Reads the layer as it was at one moment. It writes only to finish a change that was cut off. */
  static async open(root: string): Promise<Layer> {
    for (;;) {
      if (isUnsettled(root)) return exclusively(root, () => new Layer(root, readStored(root, RECORD)));
      // Readers take no lock. If the record is the same before and after, no write came in between.
      const record = readStored(root, RECORD);
      const layer = new Layer(root, record);
      if (!isUnsettled(root) && isSame(record, readStored(root, RECORD))) return layer;
    }
  }

  private constructor(root: string, record: Buffer | undefined) {
    this.#root = root;
    this.#record = parseRecord(record);
    this.#cloud = readStored(root, CLOUD);
    if (this.#cloud) this.contents.set(CLOUD_FILE, contentOf(this.#cloud));
    // After a real `init`, what Planpad downloaded must not mix with the files of another version.
    const isOutdatedList = ([path, entry]: [string, Entry]) =>
      path.endsWith("/modules/modules.json") && this.#hasChanged(path, entry);
    const isReinstalled = [...this.#record.files].some(isOutdatedList);
    for (const [path, entry] of this.#record.files) {
      if (isReinstalled && path.startsWith(`${MODULES_FOLDER}/`)) continue;
      if (!entry.isState && this.#hasChanged(path, entry)) continue;
      const bytes = entry.isRemoved ? undefined : readStored(root, storedPath(path));
      // Deleting a pretend state by hand uncovers the real one. Deleting another pretend file is drift.
      if (bytes || entry.isRemoved || !entry.isState) this.contents.set(path, bytes ? contentOf(bytes) : null);
    }
  }

  /** The paths of the pretend states. */
  get states(): string[] {
    return [...this.#record.files.keys()].filter((path) => this.coversState(path));
  }

  /** See `LayerRecord.exported`. */
  get exported(): ReadonlyMap<string, string> {
    return this.#record.exported;
  }

  /** Whether the cloud's objects are what Planpad made of states, and not a list that the user wrote. */
  get isCloudDerived(): boolean {
    return this.#record.cloud !== undefined && this.#record.cloud.handWritten === undefined;
  }

  coversState(path: string): boolean {
    return this.#record.files.get(path)?.isState === true && this.contents.has(path);
  }

  /** Whether a pretend state covers `path`, and the real file is no longer what it started from. */
  hasChangedBeneath(path: string): boolean {
    const entry = this.#record.files.get(path);
    return entry !== undefined && this.coversState(path) && this.#hasChanged(path, entry);
  }

  /** Makes all of the writes or none. This object goes on showing the layer from before. */
  async write(writes: PretendWrite[], alongside?: Alongside): Promise<void> {
    this.#checkRoom(writes);
    await exclusively(this.#root, () => {
      const record = parseRecord(readStored(this.#root, RECORD));
      if (writes.some(({ path, isState }) => isState || path === CLOUD_FILE)) {
        if (record.revision !== this.#record.revision || !isSame(this.#cloud, readStored(this.#root, CLOUD))) {
          const detail = "Something else wrote the pretend state or the cloud meanwhile. Nothing was written.";
          throw new Refusal(Code.StateHasChanged, detail, "Run the command again.");
        }
        record.revision += 1;
      }
      const changes: Changes = new Map();
      for (const [path, entry] of this.#record.files) {
        const isOutdated = !this.contents.has(path) && record.files.get(path)?.real === entry.real;
        if (isOutdated && record.files.delete(path)) changes.set(storedPath(path), null);
      }
      for (const write of writes) changes.set(this.#enter(record, write), write.content);
      for (const [path, hash] of alongside?.exported ?? []) record.exported.set(path, hash);
      changes.set(RECORD, printRecord(record));
      commit(this.#root, changes, alongside?.write);
    });
  }

  /** Notes a write in `record`, and gives the place in `.planpad/` for its content. */
  #enter(record: LayerRecord, { path, content, isState }: PretendWrite): string {
    if (path === CLOUD_FILE) {
      const before = this.#cloud?.toString();
      record.cloud ??= hasObjects(before) ? { handWritten: before } : {};
      return CLOUD;
    }
    const isOwn = path === PINS_FILE || path === STAND_INS_FILE || path.startsWith(`${HOME}/${OUTSIDE}/`);
    if (isOwn) return path.slice(HOME.length + 1);
    const place = resolve(this.#root, path);
    const earlier = record.files.get(path);
    const real = earlier?.isState ? earlier.real : fingerprint(place);
    // A real workspace may be only a folder, with no state in it yet.
    const hidesSomething = real !== null || (isState && fs.existsSync(dirname(place)));
    if (content === null && !hidesSomething) record.files.delete(path);
    else record.files.set(path, { real, isState: isState || undefined, isRemoved: content === null || undefined });
    return storedPath(path);
  }

  /** Providers check their own paths, but `-state` and a backend can name anything. */
  #checkRoom(writes: PretendWrite[]): void {
    const present = [...this.contents].flatMap(([path, content]) => (content === null ? [] : [path]));
    for (const { path } of writes.filter(({ isState, content }) => isState && content !== null)) {
      const isInTheWay = (other: string) => other.startsWith(`${path}/`) || path.startsWith(`${other}/`);
      const place = resolve(this.#root, path);
      if (present.some(isInTheWay) || (fs.existsSync(place) && fs.statSync(place).isDirectory())) {
        throw new Refusal(Code.RefusingToWrite, `\`${path}\` is a folder, or below a file. Nothing was written.`);
      }
    }
  }

  #hasChanged(path: string, entry: Entry): boolean {
    return fingerprint(resolve(this.#root, path)) !== entry.real;
  }
}

function isSame(a: Buffer | undefined, b: Buffer | undefined): boolean {
  return a && b ? a.equals(b) : a === b;
}
