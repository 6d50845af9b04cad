// The line that sums up a plan.
import type { Analysis } from "../../wasm/js/generated/types.js";
import { useProduct } from "../dialect/useProduct.js";
import { Icon } from "../ui/Icon.js";

const TOTALS = [
  ["import", "←", "read"],
  ["add", "+", "add"],
  ["change", "~", "change"],
  ["destroy", "-", "destroy"],
  ["forget", ".", "destroy"],
  ["invoke", ">", "read"],
] as const;

type Summed = Pick<Analysis, "ok" | "totals" | "entries"> & { incomplete: readonly unknown[] };

/** It says "No changes" only of a whole plan. */
export function Totals({ planned: { ok, totals, entries, incomplete } }: { planned: Summed }) {
  const product = useProduct();
  const any = Object.values(totals).some(Boolean);
  // Only a whole plan can promise that there is nothing to destroy.
  const shownAtZero = ok && any && !incomplete.length ? ["add", "change", "destroy"] : [];
  const shown = TOTALS.filter(([name]) => totals[name] > 0 || shownAtZero.includes(name));
  return (
    <p class="totals" role="status">
      {!ok && (
        <strong title={`${product} would stop at the errors. Planpad shows the part that they do not touch.`}>
          <Icon name="error" /> {entries.length ? "Partial plan" : "No plan"}
        </strong>
      )}
      {ok && incomplete.length > 0 && (
        <strong title={`Planpad had to leave something out, so ${product} may have more to do.`}>
          <Icon name="warning" /> Incomplete plan
        </strong>
      )}
      {ok && !any && !incomplete.length && <strong>{entries.length ? "No resource changes" : "No changes"}</strong>}
      {shown.map(([name, symbol, tone], i) => (
        <span key={name} class={totals[name] ? `total tone-${tone}` : "total"}>
          <span class="symbol" aria-hidden="true" data-symbol={symbol} />
          {totals[name]}
          <span class="verb"> to {name}</span>
          <span class="unseen">{i < shown.length - 1 ? ", " : "."}</span>
        </span>
      ))}
    </p>
  );
}
