// `init` and `get` on the page, which download the modules that are missing. Loaded on demand.
import type { Signal } from "@preact/signals";
import { refusal } from "../../wasm/js/diagnostics.js";
import { downloadModules } from "../../wasm/js/download/modules.js";
import * as Code from "../../wasm/js/generated/codes.js";
import type { Request } from "../../wasm/js/types.js";
import type { EngineClient } from "../engine/client.js";
import type { Ran } from "../store/runner.js";
import { Transfer } from "./transfer.js";

const WAITING: Ran = { ok: false, text: "", diagnostics: [], advice: [], wrote: {}, needsConsent: true };

/**
 * `shown` holds the transfer while it runs. Without `hasConsent`, it stops before the first host would be asked, and
 * says so in `needsConsent`. Throws only what the engine throws.
 */
export async function install(
  engine: EngineClient,
  request: Request,
  shown: Signal<Transfer | undefined>,
  hasConsent: boolean,
): Promise<Ran> {
  const transfer = new Transfer();
  if (hasConsent) shown.value = transfer;
  const stopInstead = async () => {
    transfer.stop();
    return Response.error();
  };
  try {
    const installer = { run: (request: Request) => engine.run(request), ...engine.asker };
    const network = hasConsent ? transfer.network : { ...transfer.network, fetch: stopInstead };
    const result: Ran = await downloadModules(installer, request, network);
    if (result.ok) await transfer.keep();
    return result;
  } catch (error) {
    if (transfer.isStopped && !hasConsent) return WAITING;
    if (transfer.isStopped) return refusal(Code.DownloadFailed, "You stopped it. Nothing was changed.");
    throw error;
  } finally {
    shown.value = undefined;
  }
}
