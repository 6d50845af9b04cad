// Fields for the variables that OpenTofu would prompt for.
import type { Analysis } from "../../wasm/js/generated/types.js";
import { useStore } from "../store/index.js";
import { VERBATIM } from "../ui/ModalForm.js";

/** Typing in a field plans again. The field of a sensitive variable is masked. */
export function Inputs({ inputs }: Pick<Analysis, "inputs">) {
  const { planner, reveal } = useStore();
  return (
    <section class="inputs" aria-labelledby="inputs-title">
      <h3 id="inputs-title">
        Inputs <span>for variables that have no value</span>
      </h3>
      <ul>
        {inputs.map(({ name, type, description, sensitive, range }) => (
          <li key={name}>
            <button type="button" class="link mono" title="Go to its declaration" onClick={() => reveal(range)}>
              var.{name}
            </button>
            <input
              class="field"
              {...(sensitive ? { type: "password" } : { type: "text" })}
              aria-label={`Value of var.${name}`}
              placeholder={type}
              value={planner.values.value.get(name) ?? ""}
              {...VERBATIM}
              onInput={({ currentTarget }) => planner.setValue(name, currentTarget.value)}
            />
            {description && <p>{description}</p>}
          </li>
        ))}
      </ul>
    </section>
  );
}
