// One cloud for all root modules of a project. Each root's layer stores the objects that were made there, and a
// command sees those of all.
//
// Invariant: an object is stored in one layer only, so `reset` drops exactly what its own root has made.

import { parseJson, printJson } from "../json.js";
import { CLOUD_FILE } from "../scenario/scenario.js";
import type { Content } from "../types.js";
import type { Layer } from "./layer/layer.js";

/** By type, and then by key. */
type Objects = Record<string, Record<string, unknown>>;

interface Cloud {
  version: number;
  objects?: Objects;
}

/** An object of another root that this one sees. */
interface Lent {
  type: string;
  key: string;
  /** Its attributes as JSON. */
  text: string;
  owner: Owner;
}

interface Owner {
  layer: Layer;
  cloud: Cloud;
}

const VERSION = 1;

/** The cloud as one command sees it. */
export class SharedCloud {
  /** The cloud file, with the other roots' objects in it. */
  readonly text: string;
  /** The root's own file lists no objects, so its part of the cloud is whatever its state has. */
  readonly followsState: boolean;
  readonly #lent: Lent[];

  /** Undefined if the others have no objects, or if `own` is damaged, which the engine reports. */
  static of(own: Content | null | undefined, others: Layer[]): SharedCloud | undefined {
    const cloud = own === undefined || own === null ? { version: VERSION } : readCloud(own);
    if (!cloud) return undefined;
    const objects = structuredClone(cloud.objects ?? {});
    const lent: Lent[] = [];
    for (const layer of others) {
      const theirs = readCloud(layer.contents.get(CLOUD_FILE) ?? "");
      if (!theirs) continue;
      const owner = { layer, cloud: theirs };
      for (const [type, key, attributes] of entriesOf(theirs.objects)) {
        // Roots that were applied apart can have made the same id. Each then goes on seeing its own.
        if (Object.hasOwn(objects[type] ?? {}, key)) continue;
        put(objects, type, key, attributes);
        lent.push({ type, key, text: printJson(attributes), owner });
      }
    }
    return lent.length ? new SharedCloud(printCloud({ ...cloud, objects }), !cloud.objects, lent) : undefined;
  }

  private constructor(text: string, followsState: boolean, lent: Lent[]) {
    this.text = text;
    this.followsState = followsState;
    this.#lent = lent;
  }

  /**
   * Takes the other roots' objects out of the cloud file that a command `wrote`. `returnLent` stores in their own
   * layers those that it has changed or deleted, as it can after an import.
   */
  divide(wrote: Content): { own: Content; returnLent(): Promise<void> } {
    const cloud = readCloud(wrote);
    const objects = cloud?.objects;
    if (!objects) return { own: wrote, returnLent: async () => {} };
    const changed = new Set<Owner>();
    for (const { type, key, text, owner } of this.#lent) {
      const ofType = objects[type] ?? {};
      const present = Object.hasOwn(ofType, key) ? key : renumbered(ofType, key, text);
      const attributes = present === undefined ? undefined : ofType[present];
      if (present !== undefined) remove(objects, type, present);
      if (attributes !== undefined && printJson(attributes) === text) continue;
      if (attributes === undefined) remove(owner.cloud.objects ?? {}, type, key);
      else put(owner.cloud.objects ?? {}, type, key, attributes);
      changed.add(owner);
    }
    const returnLent = async () => {
      for (const { layer, cloud } of changed) {
        await layer.write([{ path: CLOUD_FILE, content: printCloud(cloud), isState: false }]);
      }
    };
    return { own: printCloud(cloud), returnLent };
  }
}

/** Where an unchanged object went: objects that share an id are keyed `ID#1`, `ID#2` and so on. */
function renumbered(ofType: Record<string, unknown>, key: string, text: string): string | undefined {
  const idOf = (numbered: string) => numbered.replace(/#\d+$/, "");
  const sorted = (attributes: unknown) => printJson(Object.entries(attributes ?? {}).sort());
  const wanted = sorted(parseJson(text));
  return Object.keys(ofType).find((other) => idOf(other) === idOf(key) && sorted(ofType[other]) === wanted);
}

function readCloud(content: Content): Cloud | undefined {
  try {
    const cloud = parseJson(String(content)) as Cloud;
    const isSound = entriesOf(cloud.objects).every(([, , attributes]) => attributes instanceof Object);
    return cloud.version === VERSION && isSound ? cloud : undefined;
  } catch {
    return undefined;
  }
}

function printCloud(cloud: Cloud): string {
  return `${printJson(cloud, 2)}\n`;
}

function entriesOf(objects: Objects = {}): [type: string, key: string, attributes: unknown][] {
  return Object.entries(objects).flatMap(([type, ofType]) =>
    Object.entries(ofType).map(([key, attributes]): [string, string, unknown] => [type, key, attributes]),
  );
}

/** A key is the user's text, and may be `__proto__`. */
function put(objects: Objects, type: string, key: string, attributes: unknown): void {
  const define = (holder: object, name: string, value: unknown) =>
    Object.defineProperty(holder, name, { value, enumerable: true, writable: true, configurable: true });
  if (!Object.hasOwn(objects, type)) define(objects, type, {});
  define(objects[type] ?? {}, key, attributes);
}

function remove(objects: Objects, type: string, key: string): void {
  const ofType = objects[type] ?? {};
  delete ofType[key];
  for (const _ in ofType) return;
  delete objects[type];
}
