import { useStore } from "../store/index.js";
import { Prose } from "../ui/Prose.js";
import type { PrintedKind } from "./recognise.js";
import { NOT_JSON, showRealPlan, WHAT_TO_BRING } from "./show.js";

/** For when the open file is something that the real tool printed. */
export function WhatToBring({ kind }: { kind: PrintedKind }) {
  const store = useStore();
  const show = () => {
    const path = store.workspace.active.value ?? "";
    showRealPlan(store, path, store.workspace.contents.value.get(path) ?? "");
  };
  return (
    <section class="offer" aria-label="About this file">
      {kind === "json" ? (
        <>
          <p>
            This file is the output of <code>show -json</code>. It holds its sensitive values in plain text.
          </p>
          <button type="button" class="button" onClick={show}>
            Show it as a plan
          </button>
        </>
      ) : (
        <p>
          <strong>
            <Prose text={NOT_JSON[kind]} />
          </strong>{" "}
          <Prose text={WHAT_TO_BRING} />
        </p>
      )}
    </section>
  );
}
