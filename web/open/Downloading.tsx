// The parts that every download shows: the button that names the hosts, its progress, and why it failed.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Network } from "../../wasm/js/download/client.js";
import { Icon } from "../ui/Icon.js";
import { Prose } from "../ui/Prose.js";
import { messageOf } from "../words.js";
import { listed, Transfer } from "./transfer.js";

/** What each host learns. It stands beside every button that asks one. */
export const WHAT_LEAVES = "The hosts see which files you ask for and your IP address, and nothing of your work.";

interface Props {
  hosts: string[];
  /** The download that is under way. */
  transfer: Transfer | undefined;
  type?: "submit" | "button";
  onStart?(): void;
}

/** One button that starts and stops, so that the keyboard's focus stays on it. */
export function DownloadButton({ hosts, transfer, type = "button", onStart }: Props) {
  const progress = transfer?.progress.value;
  const press = (click: MouseEvent) => {
    // The second click of a double click would stop what the first has started.
    if (transfer) click.preventDefault();
    if (click.detail > 1) return;
    if (transfer) transfer.stop();
    else onStart?.();
  };
  return (
    <>
      {transfer && (
        <p class="progress">
          <progress aria-label="Download" max={progress?.total} value={progress?.done} />
          {progress ? `${progress.what}: ${progress.done} of ${progress.total} files` : "Looking for the files…"}
        </p>
      )}
      <button key="button" type={type} class={transfer ? "button" : "button primary"} onClick={press}>
        {transfer ? "Stop" : `Download from ${listed(hosts)}`}
      </button>
    </>
  );
}

/** Renders nothing without a `text`. */
export function Failure({ text }: { text: string | undefined }) {
  if (text === undefined) return null;
  return (
    <p class="whole-line refusal" role="alert">
      <Icon name="error" /> <Prose text={text} />
    </p>
  );
}

/** A download that belongs to a component, and stops when that goes. `start` gives whether the work succeeded. */
export function useDownload() {
  const transfer = useSignal<Transfer | undefined>(undefined);
  const failure = useSignal<string | undefined>(undefined);
  useEffect(() => () => transfer.peek()?.stop(), [transfer]);
  const start = async (work: (network: Network) => Promise<void>): Promise<boolean> => {
    if (transfer.value) return false;
    const started = new Transfer();
    transfer.value = started;
    failure.value = undefined;
    try {
      await work(started.network);
      void started.keep();
      return true;
    } catch (error) {
      if (!started.isStopped) failure.value = `${messageOf(error).replace(/\.?$/, ".")} Nothing was changed.`;
      return false;
    } finally {
      transfer.value = undefined;
    }
  };
  return { transfer: transfer.value, failure, start };
}
