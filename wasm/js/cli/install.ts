// `init` and `get`: the only commands that ask other hosts. What they download goes into the pretend layer.

import { downloadModules } from "../download/modules.js";
import { PINS_FILE } from "../download/pins.js";
import * as Code from "../generated/codes.js";
import type { Progress, Request, Result } from "../types.js";
import { Refusal } from "./command.js";
import type { Answer, Folder, Setting } from "./folder.js";
import { harmless } from "./terminal.js";

/** Runs `args` on the folder, after the downloads that they ask for. Writes nothing. */
export async function install(setting: Setting, folder: Folder, args: string[]): Promise<Answer> {
  folder.read(folder.unread.filter((path) => path === PINS_FILE));
  const given = folder.files;
  const run = ({ args, files }: Request) => {
    const paths = Object.keys({ ...given, ...files }).filter((path) => given[path] !== files[path]);
    const changes: Result["wrote"] = Object.fromEntries(paths.map((path) => [path, files[path] ?? null]));
    return folder.askAfter(changes, args);
  };
  const network = { fetch, mirror: mirror(), onProgress: process.stderr.isTTY ? showProgress : undefined };
  try {
    return await downloadModules({ run, ask: setting.engine.ask }, { files: given, args, now: setting.now }, network);
  } finally {
    if (network.onProgress) process.stderr.write(CLEAR_LINE);
  }
}

const CLEAR_LINE = "\r\x1b[K";

function showProgress({ what, done, total }: Progress): void {
  process.stderr.write(`${CLEAR_LINE}${harmless(what)}: ${done} of ${total} files`);
}

function mirror(): string | undefined {
  const address = process.env.PLANPAD_MIRROR;
  if (!address || (URL.canParse(address) && /^https?:/i.test(address))) return address || undefined;
  throw new Refusal(Code.DownloadFailed, `\`PLANPAD_MIRROR\` is \`${address}\`, which is not an HTTP address.`);
}
