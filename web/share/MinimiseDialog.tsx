// Asks what to keep, shrinks a copy of the work, and opens the result beside the original.

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Goal } from "../../wasm/js/scenario/minimise/goals.js";
import type { Size } from "../../wasm/js/scenario/minimise/minimise.js";
import type { Scenario } from "../../wasm/js/scenario/scenario.js";
import { type Store, useStore } from "../store/index.js";
import { Gradually } from "../ui/Gradually.js";
import { useModal } from "../ui/ModalForm.js";
import { once } from "../ui/once.js";
import { count } from "../words.js";
import { playground } from "./playground.js";
import { useMinimiser } from "./useMinimiser.js";

const GROUPS: [Goal["kind"], string][] = [
  ["error", "Errors"],
  ["warning", "Warnings"],
  ["action", "Planned actions"],
  ["advice", "Advice"],
];
const GOALS_IN_A_FRAME = 250;

/** `scenario` is the work up to the step on screen, as it would be shared. */
export function MinimiseDialog({ scenario, onClose }: { scenario: Scenario; onClose(): void }) {
  const store = useStore();
  const dialog = useModal();
  const choice = useRef<HTMLSelectElement>(null);
  const minimiser = useMinimiser(scenario);
  const [survey, progress, refusal] = [minimiser.survey.value, minimiser.progress.value, minimiser.refusal.value];
  const goals = survey?.goals;
  const isRunning = progress?.stage === "Minimising";
  useLayoutEffect(() => choice.current?.focus(), [goals]);
  // Thousands of options would be gone through again after each attempt.
  const options = useMemo(
    () =>
      GROUPS.map(([kind, label]) => (
        <Group key={kind} label={label} goals={goals?.filter((goal) => goal.kind === kind) ?? []} />
      )),
    [goals],
  );

  const start = () => {
    const goal = goals?.find(({ id }) => id === choice.current?.value);
    if (goal) minimiser.start(goal);
  };
  const open = () => {
    if (progress) openBeside(store, progress.best.scenario);
    dialog.current?.close();
  };
  const [verb, act] = isRunning
    ? ["Stop", () => minimiser.stop()]
    : progress
      ? ["Open the result", open]
      : ["Minimise", start];

  const status = () => {
    if (!survey) return "Playing the steps…";
    if (!survey.goals.length) return "There is no diagnostic or planned action to keep.";
    if (!progress) return "Steps, files, blocks, arguments and elements are cut for as long as this remains.";
    const { stage, best, tries } = progress;
    return `${stage}: ${shrinkage(survey.original.size, best.size)}, after ${count(tries, "attempt")}.`;
  };
  return (
    <dialog ref={dialog} class="wide minimise" aria-label="Minimise" onClose={onClose}>
      <h2>Minimise</h2>
      <label class="labelled">
        Keep
        <select
          ref={choice}
          class="field"
          disabled={!goals?.length || isRunning}
          onChange={() => (minimiser.progress.value = undefined)}
        >
          {options}
        </select>
      </label>
      <p class={refusal && "refusal"} role="status" aria-busy={isRunning}>
        {refusal ?? status()}
      </p>
      {progress && (
        <textarea
          class="field"
          aria-label="Smallest so far"
          readOnly
          rows={12}
          wrap="off"
          value={progress.best.preview}
        />
      )}
      <footer>
        <p>Your original stays as it is.</p>
        <button type="button" class="button" onClick={() => dialog.current?.close()}>
          Cancel
        </button>
        <button type="button" class="button primary" disabled={!goals?.length} onClick={once(() => act())}>
          {verb}
        </button>
      </footer>
    </dialog>
  );
}

function Group({ label, goals }: { label: string; goals: Goal[] }) {
  if (!goals.length) return null;
  return (
    <optgroup label={label}>
      <Gradually items={goals} size={GOALS_IN_A_FRAME}>
        {({ id, title }) => (
          <option key={id} value={id}>
            {title.replaceAll("`", "")}
          </option>
        )}
      </Gradually>
    </optgroup>
  );
}

function shrinkage(before: Size, after: Size): string {
  const parts = [
    `${after.lines.toLocaleString("en")} of ${count(before.lines, "line")}`,
    `${after.files} of ${count(before.files, "file")}`,
    before.steps && `${after.steps} of ${count(before.steps, "step")}`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** What was cut from somebody's link is no more the visitor's own work than the link was. */
function openBeside(store: Store, scenario: Scenario): void {
  const fromLink = store === playground().store && playground().saver.value.fromLink;
  void playground().openScenario(scenario, { fromLink });
}
