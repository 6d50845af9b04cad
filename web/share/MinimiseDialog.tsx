// Asks what to keep, shrinks a copy of the work, and opens the result beside the original.

import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Asker } from "../../wasm/js/scenario/ask.js";
import { afterChdir } from "../../wasm/js/scenario/chdir.js";
import { type Goal, goalsOf } from "../../wasm/js/scenario/minimise/goals.js";
import { minimise, type Progress, sizeOf } from "../../wasm/js/scenario/minimise/minimise.js";
import { printScenario } from "../../wasm/js/scenario/print.js";
import type { Scenario } from "../../wasm/js/scenario/scenario.js";
import type { Engine } from "../../wasm/js/types.js";
import { EngineClient } from "../engine/client.js";
import { type Store, useStore } from "../store/index.js";
import { useModal } from "../ui/ModalForm.js";
import { once } from "../ui/once.js";
import { count, messageOf } from "../words.js";
import { playground } from "./playground.js";

const GROUPS: [Goal["kind"], string][] = [
  ["error", "Errors"],
  ["warning", "Warnings"],
  ["action", "Planned actions"],
  ["advice", "Advice"],
];
const PREVIEW_LENGTH = 20_000;

/** `scenario` is the work up to the step on screen, as it would be shared. */
export function MinimiseDialog({ scenario: original, onClose }: { scenario: Scenario; onClose(): void }) {
  const store = useStore();
  const dialog = useModal();
  const choice = useRef<HTMLSelectElement>(null);
  const engine = useMemo(pageEngine, []);
  const goals = useSignal<Goal[] | undefined>(undefined);
  const progress = useSignal<Progress | undefined>(undefined);
  const running = useSignal<AbortController | undefined>(undefined);
  const stopped = useSignal(false);
  const refusal = useSignal<string | undefined>(undefined);
  const refuse = (error: unknown) => (refusal.value = `It cannot be minimised: ${messageOf(error)}.`);

  useLayoutEffect(() => choice.current?.focus(), [goals.value]);
  useEffect(() => {
    goalsOf(engine, original).then((found) => (goals.value = found), refuse);
    return () => running.value?.abort();
  }, []);

  const start = async () => {
    const goal = goals.value?.find(({ id }) => id === choice.current?.value);
    if (!goal) return;
    const controller = new AbortController();
    [running.value, progress.value, refusal.value] = [controller, { best: original, tries: 0 }, undefined];
    const onProgress = (latest: Progress) => (progress.value = latest);
    await minimise(engine, original, goal, { signal: controller.signal, onProgress }).catch((error) => {
      progress.value = undefined;
      refuse(error);
    });
    [stopped.value, running.value] = [controller.signal.aborted, undefined];
  };
  const open = () => {
    if (progress.value) openBeside(store, progress.value.best);
    dialog.current?.close();
  };
  const [verb, act] = running.value
    ? ["Stop", () => running.value?.abort()]
    : progress.value
      ? ["Open the result", open]
      : ["Minimise", start];

  const status = () => {
    if (!goals.value) return "Playing the steps…";
    if (!goals.value.length) return "There is no diagnostic or planned action to keep.";
    if (!progress.value) return "Steps, files, blocks, arguments and elements are cut for as long as this remains.";
    const stage = running.value ? "Minimising" : stopped.value ? "Stopped" : "Done";
    return `${stage}: ${shrinkage(original, progress.value.best)}, after ${count(progress.value.tries, "attempt")}.`;
  };
  return (
    <dialog ref={dialog} class="wide minimise" aria-label="Minimise" onClose={onClose}>
      <h2>Minimise</h2>
      <label class="labelled">
        Keep
        <select
          ref={choice}
          class="field"
          disabled={!goals.value?.length || running.value !== undefined}
          onChange={() => (progress.value = undefined)}
        >
          {GROUPS.map(([kind, label]) => (
            <Group key={kind} label={label} goals={goals.value?.filter((goal) => goal.kind === kind) ?? []} />
          ))}
        </select>
      </label>
      <p class={refusal.value && "refusal"} role="status" aria-busy={running.value !== undefined}>
        {refusal.value ?? status()}
      </p>
      {progress.value && <Preview scenario={progress.value.best} />}
      <footer>
        <p>Your original stays as it is.</p>
        <button type="button" class="button" onClick={() => dialog.current?.close()}>
          Cancel
        </button>
        <button type="button" class="button primary" disabled={!goals.value?.length} onClick={once(() => act())}>
          {verb}
        </button>
      </footer>
    </dialog>
  );
}

function Group({ label, goals }: { label: string; goals: Goal[] }) {
  const options = goals.map(({ id, title }) => (
    <option key={id} value={id}>
      {title.replaceAll("`", "")}
    </option>
  ));
  return options.length ? <optgroup label={label}>{options}</optgroup> : null;
}

function Preview({ scenario }: { scenario: Scenario }) {
  const text = useMemo(() => printScenario(scenario).slice(0, PREVIEW_LENGTH), [scenario]);
  return <textarea class="field" aria-label="Smallest so far" readOnly rows={12} wrap="off" value={text} />;
}

function shrinkage(original: Scenario, best: Scenario): string {
  const [before, after] = [sizeOf(original), sizeOf(best)];
  const parts = [
    `${after.lines.toLocaleString("en")} of ${count(before.lines, "line")}`,
    `${after.files} of ${count(before.files, "file")}`,
    before.steps && `${after.steps} of ${count(before.steps, "step")}`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** A plan with errors gives all those that the page shows, where `run` stops at the first stage that has any. */
function pageEngine(): Engine & Asker {
  const client = new EngineClient();
  return {
    ...client.asker,
    async run(request) {
      const result = await client.run(request);
      if (result.ok || afterChdir(request.args)[0] !== "plan") return result;
      const { files, ...command } = request;
      const { diagnostics, advice } = await client.call("analyze", command, new Map(Object.entries(files)));
      return diagnostics.length ? { ...result, diagnostics, advice } : result;
    },
  };
}

/** What was cut from somebody's link is no more the visitor's own work than the link was. */
function openBeside(store: Store, scenario: Scenario): void {
  const fromLink = store === playground().store && playground().saver.value.fromLink;
  void playground().openScenario(scenario, { fromLink });
}
