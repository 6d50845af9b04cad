// A modal form that stays open, with what was typed, for as long as it is refused.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { messageOf } from "../words.js";
import { Prose } from "./Prose.js";

/** For fields that hold code. */
export const VERBATIM = { spellcheck: false, autocomplete: "off", autocapitalize: "off" } as const;

interface Props {
  title: string;
  help: string;
  verb: string;
  /** Gets the text of a field by its name. What it throws is shown as the refusal. */
  onSubmit(field: (name: string) => string): void;
  onClose(): void;
  children: ComponentChildren;
}

export function FormDialog({ title, help, verb, onSubmit, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const problem = useSignal<string | undefined>(undefined);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="wide" aria-label={title} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const data = new FormData(event.currentTarget);
          try {
            onSubmit((name) => String(data.get(name) ?? ""));
            dialog.current?.close();
          } catch (error) {
            problem.value = messageOf(error);
          }
        }}
      >
        <h2>{title}</h2>
        {children}
        <p class={problem.value ? "refusal" : undefined} aria-live="polite">
          <Prose text={problem.value ?? help} />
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

interface FieldProps {
  /** Also its name. */
  label: string;
  initial?: string;
  placeholder?: string;
  suggestions?: readonly string[];
}

const SUGGESTIONS_SHOWN = 500;

export function Field({ label, initial, placeholder, suggestions = [] }: FieldProps) {
  return (
    <>
      <label class="labelled">
        {label}
        <input
          class="field"
          name={label}
          defaultValue={initial}
          placeholder={placeholder}
          list={`for-${label}`}
          required
          {...VERBATIM}
        />
      </label>
      <datalist id={`for-${label}`}>
        {[...new Set(suggestions)].slice(0, SUGGESTIONS_SHOWN).map((value) => (
          <option key={value} value={value} />
        ))}
      </datalist>
    </>
  );
}
