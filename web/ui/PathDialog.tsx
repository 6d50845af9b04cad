// Asks for the path of a new file, or for the new path of a file or folder.
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { nameOf } from "../files/paths.js";
import { useStore } from "../store/index.js";
import { Prose } from "./Prose.js";

export type Naming = { renaming: string } | { folder: string };

export function PathDialog({ naming, onClose }: { naming: Naming; onClose(): void }) {
  const { workspace, editor } = useStore();
  const dialog = useRef<HTMLDialogElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const problem = useSignal<string | undefined>(undefined);
  const renaming = "renaming" in naming;
  const initial = renaming ? naming.renaming : naming.folder && `${naming.folder}/`;

  useLayoutEffect(() => {
    dialog.current?.showModal();
    const name = nameOf(initial);
    const start = initial.length - name.length;
    input.current?.setSelectionRange(start, start + (name.split(".")[0] || name).length);
  }, [initial]);

  const submit = (event: Event) => {
    event.preventDefault();
    const path = input.current?.value.trim() ?? "";
    problem.value = renaming ? workspace.rename(initial, path) : workspace.create(path);
    if (problem.value) return;
    dialog.current?.close();
    // The editor is hidden until the next render if there was no text file before.
    queueMicrotask(() => editor.view.focus());
  };

  return (
    <dialog ref={dialog} aria-labelledby="path-title" onClose={onClose}>
      <form onSubmit={submit}>
        <h2 id="path-title">{renaming ? "Rename or move" : "New file"}</h2>
        <input
          ref={input}
          class="field"
          aria-label="Path"
          aria-describedby="path-help"
          aria-invalid={problem.value !== undefined}
          defaultValue={initial}
          placeholder="variables.tf"
          spellcheck={false}
          autocomplete="off"
          autocapitalize="off"
        />
        <p id="path-help" class={problem.value ? "refusal" : undefined} aria-live="polite">
          <Prose text={problem.value ?? "A path such as `modules/net/main.tf` makes its folders."} />
        </p>
        <footer>
          <button type="button" class="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class="button primary">
            {renaming ? "Rename" : "Create"}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
