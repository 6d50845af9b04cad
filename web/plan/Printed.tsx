// The plan as plain text or JSON.

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { DIALECTS, releaseOf } from "../../wasm/js/dialect.js";
import { copy } from "../share/clipboard.js";
import { useStore } from "../store/index.js";
import type { Planned } from "../store/planner.js";
import { LongText } from "../ui/LongText.js";

/** Asks the engine for the text after each plan. A plan with errors has none. */
export function Printed({ planned, query }: { planned: Planned; query: "planText" | "planJson" }) {
  const { planner, notices } = useStore();
  const dialect = planner.dialect.value;
  const text = useSignal("");
  useEffect(() => {
    planner.query(planned, query, undefined).then((answer) => {
      if (answer !== undefined) text.value = answer ?? "";
    });
  }, [planner, planned, query, text]);

  if (!planned.ok) {
    return (
      <div class="empty">
        <strong>No plan to print</strong>
        <p>
          {DIALECTS[dialect].product} would stop at the errors. The Diff view shows the part that they do not touch.
        </p>
      </div>
    );
  }
  const press = async () => {
    if (await copy(Promise.resolve(text.value))) notices.tell("Copied.");
    else notices.fail("The browser did not allow copying. Select the text instead.");
  };
  return (
    <div class="printed">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <pre class="scroller" tabIndex={0}>
        <LongText text={text.value} />
      </pre>
      <footer>
        Written by Planpad, in the style of {releaseOf(dialect)}.
        <button type="button" class="button" onClick={press}>
          Copy
        </button>
      </footer>
    </div>
  );
}
