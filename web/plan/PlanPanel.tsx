// The Plan tab: its totals, the choice of view, and the inputs for variables.
import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";
import { isHcl } from "../../wasm/js/file-kind.js";
import { isMarkdown } from "../files/paths.js";
import { afterPause } from "../pause.js";
import { type PrintedKind, printedKind } from "../real-plan/recognise.js";
import { useStore } from "../store/index.js";
import { NoPlan } from "../ui/NoPlan.js";
import { onDemand } from "../ui/onDemand.js";
import type { PanelProps } from "../ui/panels.js";
import { usePlanned } from "../ui/usePlanned.js";
import { useNodesAtCursor } from "./cursor.js";
import { EntryList } from "./EntryList.js";
import { Inputs } from "./Inputs.js";
import { hasNeeds } from "./needs.js";
import { Printed } from "./Printed.js";
import { Totals } from "./Totals.js";
import { type PlanView, type StagesChoice, useListView } from "./view.js";

const StagesView = onDemand(async () => (await import("../explain/StagesView.js")).StagesView);
const Needs = onDemand(async () => (await import("../open/Needs.js")).Needs);
const Versions = onDemand(async () => (await import("./Versions.js")).Versions);
const WhatToBring = onDemand(async () => (await import("../real-plan/WhatToBring.js")).WhatToBring);

const SLOW_MS = 100;
const VIEWS = ["Diff", "Steps", "Text", "JSON"] as const;

/** Holds the folds and the open Why?, so that they survive a change of view. */
export function PlanPanel({ visible }: PanelProps) {
  const { layout, runner } = useStore();
  const planned = usePlanned(visible);
  const view = useSignal<(typeof VIEWS)[number]>("Diff");
  const chosen = useSignal<StagesChoice>({});
  const segments = useRef<HTMLFieldSetElement>(null);
  const atCursor = useNodesAtCursor();
  const shared: PlanView = {
    ...useListView(),
    asked: layout.why,
    atCursor,
    showStages(address) {
      chosen.value = { address };
      view.value = "Steps";
      // The button that was pressed is about to go.
      segments.current?.querySelectorAll("button")[VIEWS.indexOf("Steps")]?.focus();
    },
  };
  useSignalEffect(() => {
    const { resources } = atCursor.value;
    if (resources.length) chosen.value = { address: chosen.peek().address, resources };
  });
  const printed = usePrintedKind();
  if (!planned) return <NoPlan preview={layout.preview.value} />;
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
      {printed && <WhatToBring kind={printed} />}
      {view.value === "Diff" && <EntryList entries={planned.entries} planned={planned} view={shared} />}
      {view.value === "Steps" && <StagesView planned={planned} chosen={chosen} />}
      {(view.value === "Text" || view.value === "JSON") && (
        <Printed key={view.value} planned={planned} query={view.value === "Text" ? "planText" : "planJson"} />
      )}
      {(hasNeeds(planned) || runner.transfer.value) && <Needs planned={planned} />}
      {planned.providers.length > 0 && <Versions planned={planned} />}
      {planned.inputs.length > 0 && <Inputs inputs={planned.inputs} />}
    </>
  );
}

/** What the open file is, if the real tool printed it. Prose and a sound configuration may only be quoting a plan. */
function usePrintedKind(): PrintedKind | undefined {
  const { workspace, planner } = useStore();
  return useComputed(() => {
    const path = workspace.active.value ?? "";
    const isQuoting = isMarkdown(path) || (isHcl(path) && planner.planned.value?.ok);
    return isQuoting ? undefined : printedKind(workspace.contents.value.get(path));
  }).value;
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
