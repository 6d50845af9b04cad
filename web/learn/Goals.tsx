// The checklist of a lesson or an exercise.
import type { Goal } from "../../wasm/js/course/goal.js";
import { Icon } from "../ui/Icon.js";
import { Prose } from "../ui/Prose.js";
import type { Verdicts } from "./useVerdicts.js";

/** No goal is ticked before the first verdict. */
export function Goals({ goals, verdicts }: { goals: readonly Goal[]; verdicts: Verdicts }) {
  return (
    <ul class="goals" aria-label="Goals">
      {goals.map(({ label }, i) => (
        <li key={label}>
          <Tick done={verdicts !== undefined && verdicts[i] === undefined} />
          <span>
            <Prose text={label} />
          </span>
        </li>
      ))}
    </ul>
  );
}

/** A check mark whose state a screen reader announces. */
export function Tick({ done }: { done: boolean }) {
  return (
    <span class={done ? "tick done" : "tick"} role="img" aria-label={done ? "Done:" : "To do:"}>
      {done && <Icon name="check" />}
    </span>
  );
}
