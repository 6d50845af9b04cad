// Edits to the pretend cloud, each giving the fields of its file that change.
import type { Cloud } from "../../wasm/js/view-types.js";
import { parseExactly } from "../files/json.js";
import { messageOf } from "../words.js";

export type Attributes = Record<string, unknown>;
export type Failure = NonNullable<Cloud["failures"]>[number];

export interface CloudObject {
  type: string;
  id: string;
  attributes: Attributes;
}

export function objectsOf({ objects = {} }: Cloud): CloudObject[] {
  return Object.entries(objects).flatMap(([type, byId]) =>
    Object.entries(byId).map(([id, attributes]) => ({ type, id, attributes })),
  );
}

/** `cloud` with its numbers as its file has them, since the engine's answer has been through doubles. */
export function asWritten(cloud: Cloud, file: unknown): Cloud {
  if (typeof file !== "string" || !/\d{16}/.test(file)) return cloud;
  try {
    const { objects, data } = parseExactly(file) as Cloud;
    return { ...cloud, objects: objects ?? cloud.objects, data: data ?? cloud.data };
  } catch {
    // The file is being edited, and the next analysis says what is wrong with it.
    return cloud;
  }
}

/** Without attributes, deletes the object. `objects` stays even when empty, or the cloud would follow the state again. */
export function withObject({ objects = {} }: Cloud, type: string, id: string, attributes?: Attributes): Partial<Cloud> {
  const ofType = withEntry(objects[type] ?? {}, id, attributes);
  return { objects: withEntry(objects, type, Object.keys(ofType).length ? ofType : undefined) };
}

/** Keeps the attributes that were overridden already or differ from those `shown`. Without any, ends the override. */
export function withData({ data = {} }: Cloud, address: string, shown: Attributes, edited: Attributes): Partial<Cloud> {
  const kept = Object.entries(edited).filter(
    ([name, value]) =>
      Object.hasOwn(data[address] ?? {}, name) || JSON.stringify(value) !== JSON.stringify(shown[name]),
  );
  return { data: withEntry(data, address, kept.length ? Object.fromEntries(kept) : undefined) };
}

export function withoutFailure({ failures = [] }: Cloud, { address, action }: Failure): Partial<Cloud> {
  const at = failures.findIndex((other) => other.address === address && other.action === action);
  return { failures: failures.filter((_, i) => i !== at) };
}

/** Throws what is wrong with the text. */
export function parseAttributes(text: string): Attributes {
  let value: unknown;
  try {
    value = parseExactly(text);
  } catch (error) {
    throw new Error(`This is not JSON: ${messageOf(error)}.`);
  }
  if (text.trimStart().startsWith("{")) return value as Attributes;
  throw new Error('Give an object, such as `{ "size": 1 }`.');
}

export function importBlock(address: string, id: string): string {
  return `import {\n  to = ${address}\n  id = ${JSON.stringify(id).replace(/([$%])\{/g, "$1$1{")}\n}\n`;
}

function withEntry<T>(record: Record<string, T>, key: string, value: T | undefined): Record<string, T> {
  if (value !== undefined) return { ...record, [key]: value };
  return Object.fromEntries(Object.entries(record).filter(([other]) => other !== key));
}
