// Asks for a symbol's new name, says what that would change as it is typed, and offers the `moved` block.
import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Renaming } from "../../wasm/js/generated/types.js";
import { ModalForm, soleField } from "../ui/ModalForm.js";
import { extent, type Navigation } from "./navigation.js";

/** Open for as long as `navigation.renaming` is set. */
export function RenameDialog({ navigation }: { navigation: Navigation }) {
  const renaming = navigation.renaming.value;
  return renaming ? <Form navigation={navigation} renaming={renaming} /> : null;
}

function Form({ navigation, renaming }: { navigation: Navigation; renaming: Renaming }) {
  const input = useRef<HTMLInputElement>(null);
  const name = useSignal(renaming.name);
  const moved = useSignal(true);
  const preview = useSignal<Renaming | null>(null);
  const isBusy = useRef(false);
  const [wanted, withBlock] = [name.value.trim(), moved.value];

  useLayoutEffect(() => input.current?.select(), []);
  useEffect(() => {
    let isCurrent = true;
    navigation.preview(wanted, withBlock).then((answer) => {
      if (isCurrent) preview.value = answer;
    });
    return () => {
      isCurrent = false;
    };
  }, [navigation, preview, wanted, withBlock]);

  const close = () => {
    navigation.renaming.value = undefined;
    navigation.asker.store.editor.view.focus();
  };
  const finish = async () => {
    isBusy.current = true;
    const typed = name.value.trim();
    const refusal = typed ? await navigation.finishRename(typed, moved.value) : "Type a name.";
    isBusy.current = false;
    if (refusal) preview.value = { ...renaming, refusal };
    else input.current?.closest("dialog")?.close();
  };

  const changes = preview.value?.edits.length ? `That makes ${extent(preview.value)}.` : "References to it change too.";
  const loss =
    renaming.movable && !withBlock ? " What exists under the old name will be destroyed and made again." : "";
  const refusal = preview.value?.refusal ?? undefined;
  return (
    <ModalForm
      title={`Rename ${renaming.title}`}
      help={changes + loss}
      refusal={refusal}
      verb="Rename"
      onSubmit={() => {
        if (!isBusy.current) finish();
        return false;
      }}
      onClose={close}
    >
      <input
        ref={input}
        aria-label="New name"
        value={name.value}
        onInput={({ currentTarget }) => {
          name.value = currentTarget.value;
        }}
        {...soleField(refusal)}
      />
      {renaming.movable && (
        <label class="switch">
          <input
            type="checkbox"
            checked={withBlock}
            onChange={({ currentTarget }) => {
              moved.value = currentTarget.checked;
            }}
          />
          <span>
            Add a <code>moved</code> block, so that nothing is destroyed
          </span>
        </label>
      )}
    </ModalForm>
  );
}
