// The Plan tab: its totals, the choice of view, and the inputs for variables.
import { useSignal, useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";
import { afterPause } from "../pause.js";
import { useStore } from "../store/index.js";
import type { Planned } from "../store/planner.js";
import { Icon } from "../ui/Icon.js";
import { NoPlan } from "../ui/NoPlan.js";
import { onDemand } from "../ui/onDemand.js";
import type { PanelProps } from "../ui/panels.js";
import { usePlanned } from "../ui/usePlanned.js";
import { useNodesAtCursor } from "./cursor.js";
import { EntryList } from "./EntryList.js";
import { Inputs } from "./Inputs.js";
import { Printed } from "./Printed.js";
import type { PlanView, StagesChoice } from "./view.js";

const StagesView = onDemand(async () => (await import("../explain/StagesView.js")).StagesView);

const SLOW_MS = 100;
const VIEWS = ["Diff", "Stages", "Text", "JSON"] as const;

const TOTALS = [
  ["import", "←", "read"],
  ["add", "+", "add"],
  ["change", "~", "change"],
  ["destroy", "-", "destroy"],
  ["forget", ".", "destroy"],
] as const;

/** Holds the folds and the open Why?, so that they survive a change of view. */
export function PlanPanel({ visible }: PanelProps) {
  const planned = usePlanned(visible);
  const view = useSignal<(typeof VIEWS)[number]>("Diff");
  const chosen = useSignal<StagesChoice>({});
  const segments = useRef<HTMLFieldSetElement>(null);
  const shared: PlanView = {
    folds: useSignal(new Set()),
    asked: useSignal(undefined),
    atCursor: useNodesAtCursor(),
    showStages(address) {
      chosen.value = { address };
      view.value = "Stages";
      // The button that was pressed is about to go.
      segments.current?.querySelectorAll("button")[VIEWS.indexOf("Stages")]?.focus();
    },
  };
  useSignalEffect(() => {
    const { resources } = shared.atCursor.value;
    if (resources.length) chosen.value = { address: chosen.peek().address, resources };
  });
  if (!planned) return <NoPlan />;
  return (
    <>
      <div class="toolbar">
        <Totals planned={planned} />
        <Busy />
        <fieldset ref={segments} class="segments" aria-label="Show as">
          {VIEWS.map((name) => (
            <button key={name} type="button" aria-pressed={name === view.value} onClick={() => (view.value = name)}>
              {name}
            </button>
          ))}
        </fieldset>
      </div>
      {view.value === "Diff" && <EntryList planned={planned} view={shared} />}
      {view.value === "Stages" && <StagesView planned={planned} chosen={chosen} />}
      {(view.value === "Text" || view.value === "JSON") && (
        <Printed key={view.value} planned={planned} query={view.value === "Text" ? "planText" : "planJson"} />
      )}
      {planned.inputs.length > 0 && <Inputs inputs={planned.inputs} />}
    </>
  );
}

function Totals({ planned: { ok, totals, entries, incomplete } }: { planned: Planned }) {
  const any = Object.values(totals).some(Boolean);
  // Only a whole plan can promise that there is nothing to destroy.
  const shownAtZero = ok && any && !incomplete.length ? ["add", "change", "destroy"] : [];
  const shown = TOTALS.filter(([name]) => totals[name] > 0 || shownAtZero.includes(name));
  return (
    <p class="totals" role="status">
      {!ok && (
        <strong title="OpenTofu would stop at the errors. Planpad shows the part that they do not touch.">
          <Icon name="error" /> {entries.length ? "Partial plan" : "No plan"}
        </strong>
      )}
      {ok && incomplete.length > 0 && (
        <strong title="Planpad had to leave something out, so OpenTofu may have more to do. See Problems.">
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

/** It appears only if the engine takes a while, so that most keystrokes have nothing to lay out for it. */
function Busy() {
  const { planner } = useStore();
  const isSlow = useSignal(false);
  useSignalEffect(() => {
    isSlow.value = false;
    if (planner.busy.value) return afterPause(SLOW_MS, () => (isSlow.value = true));
  });
  return isSlow.value ? <span class="busy" title="Planning" /> : null;
}
