// Says which tool the page follows, and switches to the other.
import { useContext } from "preact/hooks";
import { DIALECT_IDS, dialectNamed, releaseOf } from "../../wasm/js/dialect.js";
import { StoreContext } from "../store/index.js";
import { chooseDialect, preferredDialect } from "./preference.js";

/** Shows the dialect of the store that it is rendered in. On a page with none, it shows the visitor's preference. */
export function DialectSwitch() {
  const store = useContext(StoreContext);
  const dialect = (store?.planner.dialect ?? preferredDialect).value;
  const about = `Planpad is a separate engine that follows ${releaseOf(dialect)}. Providers are mocks, and nothing you type leaves this browser.`;
  return (
    <p class="dialect-switch" title={about}>
      <span aria-hidden="true">Follows</span>
      <select
        aria-label="Dialect"
        value={dialect}
        onChange={({ currentTarget }) => chooseDialect(dialectNamed(currentTarget.value), store)}
      >
        {DIALECT_IDS.map((id) => (
          <option key={id} value={id}>
            {releaseOf(id)}
          </option>
        ))}
      </select>
    </p>
  );
}
