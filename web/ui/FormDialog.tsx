// A dialog of named fields.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { messageOf } from "../words.js";
import { ModalForm, VERBATIM } from "./ModalForm.js";

interface Props {
  title: string;
  help: string;
  verb: string;
  /** Gets the text of a field by its name. What it throws is shown as the refusal. */
  onSubmit(field: (name: string) => string): void | Promise<void>;
  onClose(): void;
  children: ComponentChildren;
}

/** Closes when `onSubmit` returns, and stays open if it throws. */
export function FormDialog({ onSubmit, ...rest }: Props) {
  const problem = useSignal<string | undefined>(undefined);
  const submit = async (form: HTMLFormElement) => {
    const data = new FormData(form);
    try {
      await onSubmit((name) => String(data.get(name) ?? ""));
      return true;
    } catch (error) {
      problem.value = messageOf(error);
      return false;
    }
  };
  return <ModalForm {...rest} wide refusal={problem.value} onSubmit={submit} />;
}

interface FieldProps {
  /** Also its name. */
  label: string;
  initial?: string;
  placeholder?: string;
  suggestions?: readonly string[];
}

const SUGGESTIONS_SHOWN = 500;

/** A required text field for a `FormDialog`. */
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
