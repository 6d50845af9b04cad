// A modal form that stays open, with what was typed, for as long as it is refused.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Prose } from "./Prose.js";

/** For fields that hold code. */
export const VERBATIM = { spellcheck: false, autocomplete: "off", autocapitalize: "off" } as const;

/** The id of the line that shows the help or the refusal. Only one modal is open at a time. */
const HELP_ID = "modal-help";

/** For a form's one field, which the help or the refusal is about. */
export function soleField(refusal: string | undefined) {
  return { class: "field", "aria-describedby": HELP_ID, "aria-invalid": refusal !== undefined, ...VERBATIM };
}

/** The ref for a `<dialog>` that opens as a modal when it is first rendered. */
export function useModal() {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return dialog;
}

interface Props {
  title: string;
  help: string;
  /** Shown in place of the help. */
  refusal: string | undefined;
  verb: string;
  wide?: boolean;
  /** Gives whether the form is accepted, which closes it. */
  onSubmit(form: HTMLFormElement): boolean | Promise<boolean>;
  onClose(): void;
  children: ComponentChildren;
}

/** Opens when it is rendered. The caller stops rendering it in `onClose`. */
export function ModalForm({ title, help, refusal, verb, wide, onSubmit, onClose, children }: Props) {
  const dialog = useModal();
  const isSubmitting = useRef(false);
  const submit = async (form: HTMLFormElement) => {
    // A second click while the answer is awaited must not do it all again.
    if (isSubmitting.current) return;
    isSubmitting.current = true;
    try {
      const answer = onSubmit(form);
      if (typeof answer === "boolean" ? answer : await answer) dialog.current?.close();
    } finally {
      isSubmitting.current = false;
    }
  };
  return (
    <dialog ref={dialog} class={wide ? "wide" : undefined} aria-label={title} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          submit(event.currentTarget);
        }}
      >
        <h2>{title}</h2>
        {children}
        <p id={HELP_ID} class={refusal ? "refusal" : undefined} aria-live="polite">
          <Prose text={refusal ?? help} />
        </p>
        <footer>
          <button type="button" class="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class="button primary">
            {verb}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
