// Reads the changes in a saved plan. Unlike `tofu show -json`, this starts no provider and shows the private bytes.
//
// The format is internal to OpenTofu, and the field numbers are those of 1.11.
// OpenTofu: internal/plans/internal/planproto/planfile.proto
import fs from "node:fs";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } from "@zip.js/zip.js";
import { decodeValue } from "./msgpack.mjs";

/**
 * @typedef {object} Change
 * @property {"none" | "create" | "update" | "replace"} action
 * @property {any} planned
 * @property {string[]} replacePaths Without indexes and keys.
 * @property {boolean} sdk
 */

/** @type {Record<number, Change["action"]>} */
const ACTIONS = { 0: "none", 1: "create", 3: "update", 6: "replace", 7: "replace" };

/**
 * @param {string} file
 * @returns {Promise<Map<string, Change>>} By address.
 */
export async function readChanges(file) {
  const zip = new ZipReader(new Uint8ArrayReader(new Uint8Array(fs.readFileSync(file))), { useWebWorkers: false });
  const entry = (await zip.getEntries()).find(({ filename }) => filename === "tfplan");
  if (!entry || entry.directory) throw new Error(`${file} holds no plan`);
  const plan = message(Buffer.from(await entry.getData(new Uint8ArrayWriter())));
  return new Map(plan.messages(3).map((instance) => [instance.text(13), change(instance)]));
}

/**
 * @param {Message} instance
 * @returns {Change}
 */
function change(instance) {
  const [inner] = instance.messages(9);
  const action = ACTIONS[inner?.number(1) ?? -1];
  const after = inner?.messages(2).at(-1)?.bytes(1)[0];
  if (!action || !after) throw new Error(`${instance.text(13)} has an unexpected change`);
  const names = (/** @type {Message} */ path) => path.messages(1).flatMap((step) => step.bytes(1).map(String));
  return {
    action,
    planned: decodeValue(after),
    replacePaths: [...new Set(instance.messages(11).map((path) => names(path).join(".")))].sort(),
    sdk: instance.text(10).includes("_new_extra_shim"),
  };
}

/**
 * @typedef {object} Message A protocol buffer, by field number.
 * @property {(field: number) => Buffer[]} bytes
 * @property {(field: number) => Message[]} messages
 * @property {(field: number) => string} text
 * @property {(field: number) => number} number
 */

/**
 * @param {Buffer} buffer It may hold only whole numbers and fields with a length, as a plan does.
 * @returns {Message}
 */
function message(buffer) {
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = buffer.readUInt8(at++);
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  };
  /** @type {Record<number, number>} */
  const numbers = {};
  /** @type {Record<number, Buffer[]>} */
  const parts = {};
  while (at < buffer.length) {
    const [tag, value] = [varint(), varint()];
    const field = tag >> 3;
    if ((tag & 7) === 0) {
      numbers[field] = value;
    } else {
      parts[field] ??= [];
      parts[field].push(buffer.subarray(at, at + value));
      at += value;
    }
  }
  return {
    bytes: (field) => parts[field] ?? [],
    messages: (field) => (parts[field] ?? []).map(message),
    text: (field) => String(parts[field]?.[0] ?? ""),
    number: (field) => numbers[field] ?? 0,
  };
}
