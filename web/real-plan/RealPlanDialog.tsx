// Says how to get a real plan, and asks for it. Loaded on demand.
import { useStore } from "../store/index.js";
import { FileButton } from "../ui/FileButton.js";
import { useModal } from "../ui/ModalForm.js";
import { Prose } from "../ui/Prose.js";
import { showPickedPlan, WHAT_TO_BRING } from "./show.js";

/** Dropping or pasting the plan does the same. */
export function RealPlanDialog({ onClose }: { onClose(): void }) {
  const store = useStore();
  const dialog = useModal();
  const show = ([file]: FileList) => {
    if (file) showPickedPlan(store, { path: file.name, blob: file });
    dialog.current?.close();
  };
  return (
    <dialog ref={dialog} class="wide" aria-label="Open a real plan" onClose={onClose}>
      <form method="dialog">
        <h2>Open a real plan</h2>
        <p>
          <Prose text={WHAT_TO_BRING} />
        </p>
        <p>Sensitive values are hidden, and nothing of the plan is saved or sent.</p>
        <footer>
          <button type="submit" class="button">
            Cancel
          </button>
          <FileButton class="button primary" onFiles={show}>
            Choose the file
          </FileButton>
        </footer>
      </form>
    </dialog>
  );
}
