// Follows an apply one operation at a time. The engine is pure, so the next apply can be run and thrown away.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { firstError } from "../../wasm/js/diagnostics.js";
import type { ApplyStep } from "../../wasm/js/generated/types.js";
import { afterPause } from "../pause.js";
import { ACTIONS } from "../plan/actions.js";
import { applyArguments } from "../store/flags.js";
import { useStore } from "../store/index.js";
import type { Planned } from "../store/planner.js";
import type { Ran } from "../store/runner.js";
import { IconButton } from "../ui/Icon.js";
import { NoPlan } from "../ui/NoPlan.js";
import { Place } from "../ui/Place.js";
import type { PanelProps } from "../ui/panels.js";
import { usePlanned } from "../ui/usePlanned.js";
import { Drawing } from "./Drawing.js";
import { useLayouter } from "./layouter.js";
import { OPERATIONS_DRAWN, operationsOutline } from "./operations.js";
import type { Box } from "./outline.js";
import { useGraph } from "./useGraph.js";
import { Viewport } from "./Viewport.js";

/** A preview costs more than a plan, so it waits for a pause in typing. */
const PAUSE_MS = 150;
const WAITS_NAMED = 6;

const OUTCOMES = { done: "", failed: "fails", skipped: "never starts" };

/** `children` end the toolbar. */
export function Stepper({ visible, children }: PanelProps & { children: ComponentChildren }) {
  const { timeline } = useStore();
  const planned = usePlanned(visible);
  const preview = usePreview(planned);
  const latest = timeline.latest.value;
  // With nothing left to apply, show the apply that has just run.
  const replay = preview?.ok && !preview.steps?.length ? latest?.command?.result.steps : undefined;
  const operations = replay ?? preview?.steps;
  const title =
    latest && replay?.length
      ? `Step ${timeline.steps.value.indexOf(latest) + 1}, as it ran`
      : "Preview of the next apply";
  return (
    <>
      <div class="toolbar">
        <p class="totals">{title}</p>
        {children}
      </div>
      {!planned ? (
        <NoPlan />
      ) : !preview ? (
        <p class="empty patient">Trying the apply…</p>
      ) : operations?.length ? (
        <Operations key={title} operations={operations} planned={planned} />
      ) : (
        <div class="empty">
          <strong>Nothing to step through</strong>
          <p>
            {preview.ok
              ? "The plan has no operations."
              : `The apply would not start: ${firstError(preview.diagnostics)?.summary}.`}
          </p>
        </div>
      )}
    </>
  );
}

function usePreview(planned: Planned | undefined): Ran | undefined {
  const { planner, runner } = useStore();
  const preview = useSignal<Ran | undefined>(undefined);
  useEffect(() => {
    if (!planned) return;
    return afterPause(PAUSE_MS, async (isWanted) => {
      const result = await runner.preview(applyArguments(planner.flags.value));
      if (isWanted()) preview.value = result;
    });
  }, [planner, runner, planned, preview]);
  return preview.value;
}

function Operations({ operations, planned }: { operations: ApplyStep[]; planned: Planned }) {
  const { reveal } = useStore();
  const layouter = useLayouter();
  const cursor = useSignal(0);
  const at = Math.min(cursor.value, operations.length - 1);
  const page = Math.floor(at / OPERATIONS_DRAWN);
  const outline = useMemo(() => operationsOutline(operations, page), [operations, page]);
  useEffect(() => layouter.show(outline), [layouter, outline]);
  const operation = operations[at];
  const graph = useGraph(planned);
  if (!operation) return null;

  const go = (to: number) => (cursor.value = Math.max(0, Math.min(operations.length - 1, to)));
  const classOf = ({ id }: Box) => {
    const position = Number(id);
    return position > at ? "ahead" : `${operations[position]?.outcome} ${position === at ? "current" : ""}`;
  };
  const drawn = layouter.drawn.value;
  const range = graph?.nodes.find(({ id }) => id === operation.node)?.range;
  const more = operation.waitsFor.length - WAITS_NAMED;
  return (
    <>
      {drawn ? (
        <Viewport drawn={drawn} subject={page}>
          {(part) => (
            <Drawing
              {...drawn}
              outline={part}
              current={String(at)}
              classOf={classOf}
              onPress={({ id }) => go(Number(id))}
            />
          )}
        </Viewport>
      ) : (
        <p class="empty patient">{layouter.failure.value ?? "Laying out…"}</p>
      )}
      <div class="stepper">
        <div class="transport">
          <IconButton icon="back" label="Previous operation" onClick={() => go(at - 1)} />
          <IconButton icon="forward" label="Next operation" onClick={() => go(at + 1)} />
          <input
            type="range"
            aria-label="Operation"
            min={1}
            max={operations.length}
            value={at + 1}
            onInput={({ currentTarget }) => go(currentTarget.valueAsNumber - 1)}
          />
          {at + 1} of {operations.length}
        </div>
        <div role="status">
          <p>
            <strong class="mono">{describe(operation)}</strong>{" "}
            {operation.outcome !== "done" && <span class="badge tone-destroy">{OUTCOMES[operation.outcome]}</span>}{" "}
            {range ? <Place range={range} onReveal={reveal} /> : "Its block is no longer in the configuration."}
          </p>
          <p>
            {operation.waitsFor.length ? "Waits for " : "Waits for nothing, so it can start at once."}
            {operation.waitsFor.slice(0, WAITS_NAMED).map((position, nth) => (
              <span key={position}>
                {nth > 0 && ", "}
                <button type="button" class="link place" onClick={() => go(position)}>
                  {describe(operations[position] ?? operation)}
                </button>
              </span>
            ))}
            {more > 0 && ` and ${more} more`}
          </p>
        </div>
      </div>
    </>
  );
}

function describe({ action, address }: ApplyStep): string {
  return `${ACTIONS[action].word} ${address}`;
}
