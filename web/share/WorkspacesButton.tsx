import { Icon } from "../ui/Icon.js";
import { playground } from "./playground.js";
import { useLazyDialog } from "./useLazyDialog.js";

/** Leads to the saved workspaces, and shows for as long as saving fails. */
export function WorkspacesButton() {
  const { shown, open } = useLazyDialog();
  const failing = playground().saver.value.failure.value !== undefined;
  const show = () =>
    open(async (close) => {
      const { WorkspacesDialog } = await import("./WorkspacesDialog.js");
      return <WorkspacesDialog onClose={close} />;
    });
  return (
    <>
      <button
        type="button"
        class="button quiet workspaces-button"
        title={failing ? "Your work is not being saved" : "Work that is saved in this browser"}
        aria-haspopup="dialog"
        onClick={show}
      >
        {failing && <Icon name="error" />} {failing ? "Not saved" : "Saved work"}
      </button>
      {shown}
    </>
  );
}
