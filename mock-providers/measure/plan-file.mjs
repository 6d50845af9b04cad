// Reads the changes in a saved plan. Unlike `tofu show -json`, this starts no provider and shows the private bytes.
//
// The format is internal to OpenTofu, and the field numbers are those of 1.11.
// OpenTofu: internal/plans/internal/planproto/planfile.proto
import fs from "node:fs";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } from "@zip.js/zip.js";
import protobuf from "protobufjs";
import { decodeValue } from "./msgpack.mjs";

/**
 * @typedef {object} Change
 * @property {"none" | "create" | "update" | "replace"} action
 * @property {any} planned
 * @property {string[]} replacePaths Without indexes and keys.
 * @property {boolean} sdk
 */

/** Only the fields that are read here. The library skips the others. */
const PLAN = protobuf
  .parse(`
    syntax = "proto3";
    message Plan { repeated Instance instances = 3; }
    message Instance { Change change = 9; bytes private = 10; repeated Path replacing = 11; string address = 13; }
    message Change { int32 action = 1; repeated Value values = 2; }
    message Value { bytes msgpack = 1; }
    message Path { repeated Step steps = 1; }
    message Step { string attribute = 1; }
  `)
  .root.lookupType("Plan");

/**
 * @typedef {object} Instance The message of that name.
 * @property {string} address
 * @property {{ action: number, values: { msgpack: Uint8Array }[] } | null} change The last value is the planned one.
 * @property {Uint8Array} private
 * @property {{ steps: { attribute: string }[] }[]} replacing A step that is an index or a key has no attribute.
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
  const plan = PLAN.decode(await entry.getData(new Uint8ArrayWriter()));
  const { instances } = /** @type {{ instances: Instance[] }} */ (PLAN.toObject(plan, { defaults: true }));
  return new Map(instances.map((instance) => [instance.address, changeOf(instance)]));
}

/**
 * @param {Instance} instance
 * @returns {Change}
 */
function changeOf(instance) {
  const action = ACTIONS[instance.change?.action ?? -1];
  const after = instance.change?.values.at(-1)?.msgpack;
  if (!action || !after) throw new Error(`${instance.address} has an unexpected change`);
  const paths = instance.replacing.map(({ steps }) => steps.flatMap((step) => step.attribute || []).join("."));
  return {
    action,
    planned: decodeValue(after),
    replacePaths: [...new Set(paths)].sort(),
    sdk: Buffer.from(instance.private).includes("_new_extra_shim"),
  };
}
