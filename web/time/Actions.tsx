// The buttons beside the output's tabs, which stay in reach whichever panel is open.

import { useComputed, useSignal } from "@preact/signals";
import { isTest } from "../files/paths.js";
import { apply, destroy } from "../store/commands.js";
import { useStore } from "../store/index.js";
import { once } from "../ui/once.js";
import { OptionsDialog } from "./Options.js";

/** Options, Destroy and Apply, and Test if there is a test file. */
export function Actions() {
  const store = useStore();
  const choosing = useSignal(false);
  const hasTests = useComputed(() => store.workspace.paths.value.some(isTest)).value;
  // Not `disabled`, which would drop the keyboard's focus.
  const busy = store.runner.busy.value;
  const test = () => {
    store.showPanel("Console");
    store.console.run(["test"]);
  };
  return (
    <div class="bar run-actions">
      {busy && <span class="busy" title="Running" />}
      <button type="button" class="button quiet" title="Plan options" onClick={() => (choosing.value = true)}>
        Options
      </button>
      {hasTests && (
        <button
          type="button"
          class="button quiet"
          title="Run the test files"
          aria-disabled={busy}
          onClick={once(() => busy || test())}
        >
          Test
        </button>
      )}
      <button
        type="button"
        class="button quiet"
        title="Destroy what the state holds. The timeline can take you back."
        aria-disabled={busy}
        onClick={once(() => busy || destroy(store))}
      >
        Destroy
      </button>
      <button
        type="button"
        class="button primary"
        title="Carry out the plan, against mock providers"
        aria-disabled={busy}
        onClick={once(() => busy || apply(store))}
      >
        Apply
      </button>
      {choosing.value && <OptionsDialog onClose={() => (choosing.value = false)} />}
    </div>
  );
}
