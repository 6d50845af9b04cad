// `init` and `get` on the page, which download the modules that are missing. Loaded on demand.
import type { Signal } from "@preact/signals";
import { refusal } from "../../wasm/js/diagnostics.js";
import { downloadModules } from "../../wasm/js/download/modules.js";
import * as Code from "../../wasm/js/generated/codes.js";
import type { Request } from "../../wasm/js/types.js";
import type { EngineClient } from "../engine/client.js";
import type { Ran } from "../store/runner.js";
import { Transfer } from "./transfer.js";

/** `shown` holds the transfer while it runs. Throws only what the engine throws. */
export async function install(engine: EngineClient, request: Request, shown: Signal<Transfer | undefined>) {
  const transfer = new Transfer();
  shown.value = transfer;
  try {
    const installer = { run: (request: Request) => engine.run(request), ...engine.asker };
    const result: Ran = await downloadModules(installer, request, transfer.network);
    if (result.ok) await transfer.keep();
    return result;
  } catch (error) {
    if (transfer.isStopped) return refusal(Code.DownloadFailed, "You stopped it. Nothing was changed.");
    throw error;
  } finally {
    shown.value = undefined;
  }
}
