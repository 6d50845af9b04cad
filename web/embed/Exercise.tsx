// Below an embed that has goals: which of them are met, what is missing, and the solution if there is one.
import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import type { Block } from "../../wasm/js/blocks.js";
import { readGoal } from "../../wasm/js/course/goal.js";
import { Goals } from "../learn/Goals.js";
import { useVerdicts } from "../learn/useVerdicts.js";
import { watchWork } from "../share/changes.js";
import { Prose } from "../ui/Prose.js";
import { messageOf } from "../words.js";
import type { Opened } from "./open.js";

export function Exercise({ opened, blocks }: { opened: Opened; blocks: Block[] }) {
  const { store, scenario } = opened;
  // The blocks cannot change while the same example is open.
  const { goals, failure } = useMemo(() => goalsOf(blocks), [opened]);
  const verdicts = useVerdicts(store, scenario, goals).value;
  const edited = useSignal(false);
  useEffect(() => watchWork(store, (isEdit) => isEdit && (edited.value = true)), [store, edited]);
  const missing = verdicts?.find(Boolean);
  const solution = blocks.filter(({ role }) => role === "solution");
  return (
    // biome-ignore lint/a11y/useSemanticElements: a section would be one more landmark for each example
    <div class="task exercise reading" role="group" aria-label="Exercise">
      <Goals goals={goals} verdicts={verdicts} />
      <p class="outcome" role="status">
        {failure && <Prose text={`The goals cannot be read. ${failure}`} />}
        {!failure && verdicts && !missing && <strong>Solved.</strong>}
        {edited.value && missing && <Prose text={`Not yet. ${missing.text}`} />}
      </p>
      {solution.length > 0 && (
        <details>
          <summary>Solution</summary>
          {solution.map(({ text, file }, at) => (
            <figure key={at}>
              <figcaption>{file}</figcaption>
              <pre>{text}</pre>
            </figure>
          ))}
        </details>
      )}
    </div>
  );
}

function goalsOf(blocks: Block[]) {
  try {
    return { goals: blocks.filter(({ role }) => role === "goal").map(({ text }) => readGoal(text, false)) };
  } catch (error) {
    return { goals: [], failure: messageOf(error) };
  }
}
