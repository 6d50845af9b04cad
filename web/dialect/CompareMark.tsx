// Says, quietly, when the other tool would answer differently for what is on screen.
import { useSignal } from "@preact/signals";
import { createPortal } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { DIALECTS, otherDialect } from "../../wasm/js/dialect.js";
import { useStore } from "../store/index.js";
import { CompareDialog } from "./CompareDialog.js";
import { startComparing } from "./comparer.js";
import { chooseDialect } from "./preference.js";

const REMARKS = { different: "answers differently", "printed-differently": "prints this differently" };

/** Shows nothing while the two agree. */
export function CompareMark() {
  const store = useStore();
  const { comparison, stop } = useMemo(() => startComparing(store.planner), [store]);
  useEffect(() => stop, [stop]);
  const isOpen = useSignal(false);
  const found = comparison.value;
  if (found?.verdict !== "different" && found?.verdict !== "printed-differently") return null;
  const other = otherDialect(store.planner.dialect.value);
  const { product } = DIALECTS[other];
  const isForOther = found.meantFor === other;
  return (
    <span class="compare-mark">
      <button type="button" class="compare-open" aria-haspopup="dialog" onClick={() => (isOpen.value = true)}>
        <span aria-hidden="true">≠ </span>
        <span class={isForOther ? "roomy" : undefined}>
          {product} {REMARKS[found.verdict]}.{" "}
        </span>
        <span class="link">Compare</span>
      </button>
      {isForOther && (
        <button type="button" class="link" onClick={() => chooseDialect(other, store)}>
          Switch to {product}
        </button>
      )}
      {isOpen.value &&
        createPortal(<CompareDialog comparison={found} onClose={() => (isOpen.value = false)} />, document.body)}
    </span>
  );
}
