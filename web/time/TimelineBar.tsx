// The steps of the current branch, ending in the present.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { typedAs } from "../store/command-line.js";
import { useStore } from "../store/index.js";
import { filesDiffer, type Step } from "../store/timeline.js";
import { Icon } from "../ui/Icon.js";
import { count } from "../words.js";

const SIDES = [
  ["before", "Before", "What this step started from, and the plan that it had"],
  ["after", "After", "What this step left"],
] as const;

/** Choosing a step shows the work as that step left it. */
export function TimelineBar() {
  const { timeline, runner } = useStore();
  const [steps, visit, branches] = [timeline.steps.value, timeline.visit.value, timeline.branches.value];
  const labels = useMemo(() => steps.map((step, i) => labelOf(step, steps[i - 1])), [steps]);
  const strip = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (strip.current) revealChecked(strip.current);
  }, [steps, visit]);
  return (
    <section class={visit ? "timeline visiting" : "timeline"} aria-labelledby="timeline-title">
      <h2 id="timeline-title">Timeline</h2>
      {/* A step in progress belongs to the place where it started. */}
      <fieldset disabled={runner.busy.value}>
        {branches.length > 1 && (
          <select
            class="field"
            aria-label="Branch"
            value={timeline.branch.value}
            onChange={({ currentTarget }) => timeline.go(undefined, Number(currentTarget.value))}
          >
            {branches.map((branch, i) => (
              <option key={i} value={i}>
                {`Branch ${i + 1} (${count(branch.steps.length, "step")})`}
              </option>
            ))}
          </select>
        )}
        <div ref={strip} class="stops" role="radiogroup" aria-label="Steps">
          {steps.map(({ command, after }, index) => (
            <Stop
              key={index}
              title={command ? typedAs(command.dialect, command.args) : after.now}
              checked={visit?.index === index}
              onPick={() => timeline.go({ index, side: "after" })}
            >
              <span class="number">{index + 1}</span> {labels[index]}
              {command?.result.ok === false && (
                <>
                  <span class="unseen"> failed</span>
                  <Icon name="error" />
                </>
              )}
            </Stop>
          ))}
          <Stop title="Your present work" checked={!visit} onPick={() => timeline.go(undefined)}>
            now
          </Stop>
        </div>
        <p class="roomy">
          {visit
            ? "A change here starts a new branch."
            : !steps.length && "Each apply becomes a step that you can go back to."}
        </p>
        {visit && (
          <fieldset class="segments" aria-label={`Side of step ${visit.index + 1}`}>
            {SIDES.map(([side, name, hint]) => (
              <button
                key={side}
                type="button"
                title={hint}
                aria-pressed={side === visit.side}
                onClick={() => timeline.go({ ...visit, side })}
              >
                {name}
              </button>
            ))}
          </fieldset>
        )}
      </fieldset>
    </section>
  );
}

interface StopProps {
  title: string;
  checked: boolean;
  onPick(): void;
  children: ComponentChildren;
}

function Stop({ title, checked, onPick, children }: StopProps) {
  return (
    <label title={title}>
      <input type="radio" name="step" checked={checked} onChange={onPick} />
      {children}
    </label>
  );
}

/** `scrollIntoView` would also scroll the page around an embed. */
function revealChecked(strip: HTMLElement): void {
  const stop = strip.querySelector("label:has(:checked)")?.getBoundingClientRect();
  const { left, right } = strip.getBoundingClientRect();
  if (stop) strip.scrollLeft += Math.min(0, stop.left - left) || Math.max(0, stop.right - right);
}

function labelOf(step: Step, previous: Step | undefined): string {
  return previous && filesDiffer(previous.after, step.before) ? `edit, ${step.label}` : step.label;
}
