// `reset`: drops the pretend layer, so that commands see the real folder again.

import fs from "node:fs";
import { join } from "node:path";
import * as Code from "../../generated/codes.js";
import { type Command, Refusal } from "../command.js";
import type { Setting } from "../folder.js";
import { adoptStates } from "./adopt.js";
import { withoutPretendObjects } from "./cloud.js";
import {
  CLOUD,
  emptyRecord,
  type LayerRecord,
  parseRecord,
  printRecord,
  RECORD,
  readStored,
  STORES,
} from "./record.js";
import { type Changes, commit, exclusively, HOME } from "./transaction.js";

/** What the user wrote in the cloud file stays. */
export async function reset({ root, terminal }: Setting, command: Command): Promise<number> {
  if (command.operands.length) {
    throw new Refusal(Code.TooManyCommandLineArguments, "`reset` takes no arguments.");
  }
  if (!fs.existsSync(join(root, HOME))) {
    terminal.text("There is no pretend layer here.\n");
    return 0;
  }
  await exclusively(root, () => drop(root));
  // The states of an earlier release belong to the layer too. They come second, as they need a record that can be read.
  if (await adoptStates(root, (name) => name)) await exclusively(root, () => drop(root));
  terminal.text("Dropped the pretend layer. Commands now start from the real files.\n");
  return 0;
}

function drop(root: string): void {
  const record = recordOf(root);
  const changes: Changes = new Map(STORES.map((store) => [store, null]));
  const cloud = readStored(root, CLOUD)?.toString();
  if (cloud !== undefined && record.cloud) changes.set(CLOUD, withoutPretendObjects(cloud, record.cloud.handWritten));
  changes.set(RECORD, printRecord({ revision: record.revision + 1, files: new Map(), exported: record.exported }));
  commit(root, changes);
}

/** This is the way out of a damaged layer, so it goes on without the record. */
function recordOf(root: string): LayerRecord {
  try {
    return parseRecord(readStored(root, RECORD));
  } catch {
    return { ...emptyRecord(), cloud: {} };
  }
}
