// Asks for the path of a new file, or for the new path of a file or folder.
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { nameOf } from "../files/paths.js";
import { useStore } from "../store/index.js";
import { ModalForm, soleField } from "./ModalForm.js";

/** The path that is being renamed, or the folder in which a new file starts. */
export type Naming = { renaming: string } | { folder: string };

/** Opens with the name selected, without its folder and extension. */
export function PathDialog({ naming, onClose }: { naming: Naming; onClose(): void }) {
  const { workspace, editor } = useStore();
  const input = useRef<HTMLInputElement>(null);
  const problem = useSignal<string | undefined>(undefined);
  const renaming = "renaming" in naming;
  const initial = renaming ? naming.renaming : naming.folder && `${naming.folder}/`;

  useLayoutEffect(() => {
    const name = nameOf(initial);
    const start = initial.length - name.length;
    input.current?.setSelectionRange(start, start + (name.split(".")[0] || name).length);
  }, [initial]);

  const submit = () => {
    const path = input.current?.value.trim() ?? "";
    problem.value = renaming ? workspace.rename(initial, path) : workspace.create(path);
    if (problem.value) return false;
    // The editor is hidden until the next render if there was no text file before.
    queueMicrotask(() => editor.view.focus());
    return true;
  };

  return (
    <ModalForm
      title={renaming ? "Rename or move" : "New file"}
      help="A path such as `modules/net/main.tf` makes its folders."
      refusal={problem.value}
      verb={renaming ? "Rename" : "Create"}
      onSubmit={submit}
      onClose={onClose}
    >
      <input
        ref={input}
        aria-label="Path"
        defaultValue={initial}
        placeholder="variables.tf"
        {...soleField(problem.value)}
      />
    </ModalForm>
  );
}
