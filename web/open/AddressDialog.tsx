// Asks before anything is fetched from GitHub: an address that was typed, pasted or linked to, or one more root.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Network } from "../../wasm/js/download/client.js";
import { readPicked } from "../files/intake.js";
import { openFiles, openIntake } from "../share/open.js";
import { useStore } from "../store/index.js";
import { useModal, VERBATIM } from "../ui/ModalForm.js";
import { parseAddress } from "./address.js";
import { DownloadButton, Failure, useDownload, WHAT_LEAVES } from "./Downloading.js";
import { openAsNextVersion } from "./next-version.js";
import { fetchAddress, hostsFor, sourceAt } from "./remote.js";
import { addRoot } from "./roots.js";

const NOT_AN_ADDRESS = "Give the address of a public repository, folder or file on GitHub, or of a gist.";

/** `initial` fills the field. With `asNext`, what it names becomes the next version of the work on screen. */
export function AddressDialog({ initial, asNext, onClose }: { initial: string; asNext?: boolean; onClose(): void }) {
  const store = useStore();
  const text = useSignal(initial);
  const address = parseAddress(text.value);
  const open = async (network: Network) => {
    if (!address) throw new Error(NOT_AN_ADDRESS);
    const fetched = await fetchAddress(store.engine.asker.ask, address, network);
    network.signal?.throwIfAborted();
    if (asNext) await openAsNextVersion(store, Array.isArray(fetched) ? await readPicked(fetched) : fetched);
    else if (Array.isArray(fetched)) await openFiles(store, Promise.resolve(fetched));
    else await openIntake(store, fetched);
  };
  const title = asNext ? "Open as the next version" : "Open from an address";
  return (
    <Consent title={title} hosts={hostsFor(address)} work={open} onClose={onClose}>
      <input
        class="field"
        aria-label="Address"
        placeholder="github.com/OWNER/REPOSITORY"
        value={text.value}
        {...VERBATIM}
        onInput={({ currentTarget }) => (text.value = currentTarget.value)}
      />
      <p>
        A public repository, folder or file on GitHub, or a gist.{" "}
        {asNext ? "The work on screen is applied first." : "It opens as a new workspace, and your work stays saved."}
      </p>
    </Consent>
  );
}

/** For a root module of a repository that was opened in part. */
export function RootDialog(props: { name: string; tag: string; root: string; onClose(): void }) {
  const { name, tag, root, onClose } = props;
  const store = useStore();
  const open = async (network: Network) => addRoot(store, await sourceAt(name, tag, network), root);
  return (
    <Consent title={`Open ${root}`} hosts={hostsFor(undefined)} work={open} onClose={onClose}>
      <p>
        Files that this root module needs are still in <code>github.com/{name}</code>.
      </p>
    </Consent>
  );
}

interface ConsentProps {
  title: string;
  hosts: string[];
  work(network: Network): Promise<void>;
  onClose(): void;
  children: ComponentChildren;
}

/** Closing it stops the download. */
function Consent({ title, hosts, work, onClose, children }: ConsentProps) {
  const dialog = useModal();
  const { transfer, failure, start } = useDownload();
  const submit = async (event: Event) => {
    event.preventDefault();
    if (await start(work)) dialog.current?.close();
  };
  return (
    <dialog ref={dialog} class="wide consent" aria-label={title} onClose={onClose}>
      <form onSubmit={submit}>
        <h2>{title}</h2>
        {children}
        <p>{WHAT_LEAVES}</p>
        <Failure text={failure.value} />
        <footer>
          <button type="button" class="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <DownloadButton type="submit" hosts={hosts} transfer={transfer} />
        </footer>
      </form>
    </dialog>
  );
}
