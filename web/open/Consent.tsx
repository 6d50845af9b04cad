// What the console answers to an `init` or a `get` that would ask other hosts. Loaded on demand.
import { useLayoutEffect, useRef } from "preact/hooks";
import { moduleHosts } from "../../wasm/js/download/hosts.js";
import { useStore } from "../store/index.js";
import { DownloadButton, WHAT_LEAVES } from "./Downloading.js";
import { mirror } from "./transfer.js";

/** `input` is the command as it was typed. */
export function Consent({ args, input }: { args: string[]; input: string }) {
  const { console, runner } = useStore();
  const offer = useRef<HTMLDivElement>(null);
  // The console scrolled to its end before this code had arrived.
  useLayoutEffect(() => void offer.current?.scrollIntoView({ block: "nearest" }), []);
  const start = () => runner.busy.value || console.download(args, input);
  return (
    <div ref={offer} class="offer">
      <p class="whole-line">
        <strong>This command needs to download modules.</strong> {WHAT_LEAVES}
      </p>
      <DownloadButton hosts={moduleHosts(mirror)} transfer={runner.transfer.value} onStart={start} />
    </div>
  );
}
