// Asks for the files of the next version. Loaded on demand.
import { useSignal } from "@preact/signals";
import { fromInput } from "../files/pick.js";
import { readProject } from "../share/open.js";
import { useStore } from "../store/index.js";
import { FileButton } from "../ui/FileButton.js";
import { useModal } from "../ui/ModalForm.js";
import { messageOf } from "../words.js";
import { AddressDialog } from "./AddressDialog.js";
import { Failure } from "./Downloading.js";
import { openAsNextVersion } from "./next-version.js";

/** Stays open, with the reason, if the old version cannot be applied or the new one read. */
export function NextVersionDialog({ onClose }: { onClose(): void }) {
  const store = useStore();
  const dialog = useModal();
  const failure = useSignal<string | undefined>(undefined);
  const wantsAddress = useSignal(false);
  const open = async (files: FileList) => {
    try {
      await openAsNextVersion(store, await readProject(store, fromInput(files)));
      dialog.current?.close();
    } catch (error) {
      failure.value = `${messageOf(error)}. Nothing was opened.`;
    }
  };
  if (wantsAddress.value) return <AddressDialog initial="" asNext onClose={onClose} />;
  return (
    <dialog ref={dialog} class="wide consent" aria-label="Open as the next version" onClose={onClose}>
      <form method="dialog">
        <h2>Open as the next version</h2>
        <p>
          Planpad applies the work on screen, and then plans the new files against that state. A folder or a zip
          replaces all of your files, and single files replace those of the same name. The timeline keeps the old ones.
        </p>
        <Failure text={failure.value} />
        <footer>
          <button type="submit" class="button">
            Cancel
          </button>
          <button type="button" class="button" onClick={() => (wantsAddress.value = true)}>
            From an address
          </button>
          <FileButton class="button" onFiles={open}>
            Files or a zip
          </FileButton>
          <FileButton class="button primary" folder onFiles={open}>
            A folder
          </FileButton>
        </footer>
      </form>
    </dialog>
  );
}
