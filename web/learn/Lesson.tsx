// One lesson: its text, its task with the goals ticked off as they are met, a hint and a solution.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Goal } from "../../wasm/js/course/goal.js";
import { type Piece, plainTitle, scenarioAfter, sectionOf } from "../../wasm/js/course/piece.js";
import { isAnswer } from "../../wasm/js/course/prove.js";
import type { Unmet } from "../../wasm/js/course/verdict.js";
import { Markdown } from "../ui/Markdown.js";
import { once } from "../ui/once.js";
import { Prose } from "../ui/Prose.js";
import type { Enrolled } from "./course/CoursePages.js";
import { Goals } from "./Goals.js";
import { Guide } from "./Guide.js";
import type { Sandbox } from "./sandbox.js";
import { useVerdicts } from "./useVerdicts.js";

interface Props {
  course: Enrolled;
  lesson: Piece;
  sandbox: Sandbox;
  onSolved(): void;
}

const NO_GOALS: Goal[] = [];
const OWN_PARTS = ["Task", "Hint", "Goals"];

/** Calls `onSolved` whenever all of the goals come to be met by the learner's own work. */
export function Lesson({ course, lesson, sandbox, onSolved }: Props) {
  const { store, reading, edited, copied } = sandbox;
  const { lessons } = course;
  const [task, hint, solution] = ["Task", "Hint", "Solution"].map((heading) => sectionOf(lesson, heading));
  const goals = sectionOf(lesson, "Goals")?.goals ?? NO_GOALS;
  const verdicts = useVerdicts(store, lesson.start, goals).value;
  const missing = verdicts?.find(Boolean);
  const isMet = goals.length > 0 && verdicts !== undefined && missing === undefined;
  const solved = isMet && !copied.value;
  useLayoutEffect(() => {
    if (solved) onSolved();
  }, [solved, onSolved]);

  const next = lessons[lessons.indexOf(lesson) + 1];
  const reset = () => sandbox.reset();
  // Before the first edit, a list of what is wrong would only repeat the task.
  const outcome =
    isMet || !goals.length ? (
      <Onward course={course} next={next}>
        {solved && <strong>{next ? "Solved." : "Solved, and that was the last one."}</strong>}
        {isMet && !solved && <Copied onReset={reset} />}
      </Onward>
    ) : (
      edited.value && missing && <Missing unmet={missing} onReset={reset} />
    );
  const report = useRef<HTMLDivElement>(null);
  const hasOutcome = Boolean(outcome);
  // In a short window the end of a long lesson is out of sight.
  useLayoutEffect(() => {
    if (hasOutcome && report.current?.closest(".guide:not(:focus-within)")) {
      report.current.scrollIntoView({ block: "nearest" });
    }
  }, [hasOutcome, solved]);
  const toCode = ({ detail }: MouseEvent) => {
    reading.value = false;
    store.layout.codeInFront.value = true;
    // Only for a key press: after a tap, the screen's keyboard would cover the code before it has been read.
    if (detail === 0) requestAnimationFrame(() => store.editor.view.focus());
  };
  const solve = () => {
    if (solution) sandbox.copy(scenarioAfter(lesson, solution));
    reading.value = false;
  };
  return (
    <Guide
      noun="lesson"
      addressOf={course.addressOf}
      pieces={lessons}
      piece={lesson}
      sandbox={sandbox}
      brief={
        <>
          {/* The strip has no room for both the task and the reason for a reset. */}
          {!isMet && !(outcome && missing?.needsReset) && <Markdown tokens={task?.text} />}
          <div role="status">{outcome}</div>
        </>
      }
      exit={
        <button type="button" class="button primary" onClick={toCode}>
          Go to the code
        </button>
      }
    >
      <Markdown tokens={lesson.lead.text} />
      {lesson.sections
        .filter((section) => !isAnswer(section) && !OWN_PARTS.includes(section.heading))
        .map(({ heading, line, text }) => (
          <section key={line} class="variation">
            <h3>
              <Prose text={heading} />
            </h3>
            <Markdown tokens={text} />
          </section>
        ))}
      {task ? (
        <section class={solved ? "task solved" : "task"} aria-label="Task">
          <h3>Your task</h3>
          <Markdown tokens={task.text} />
          <Goals goals={goals} verdicts={verdicts} />
          <div ref={report} class="outcome" role="status">
            {outcome || <p class="waiting">Planpad checks these as you type, and tries other inputs too.</p>}
          </div>
        </section>
      ) : (
        outcome
      )}
      {hint && (
        <details>
          <summary>Hint</summary>
          <Markdown tokens={hint.text} />
        </details>
      )}
      {solution && (
        <details>
          <summary>Solution</summary>
          <Markdown tokens={solution.text} />
          <button type="button" class="button" onClick={once(solve)}>
            Use this solution
          </button>
        </details>
      )}
    </Guide>
  );
}

function Missing({ unmet, onReset }: { unmet: Unmet; onReset(): void }) {
  return (
    <p>
      <strong>Not yet.</strong> <Prose text={unmet.text} />{" "}
      {unmet.needsReset && (
        <button type="button" class="link" onClick={once(onReset)}>
          Reset the lesson
        </button>
      )}
    </p>
  );
}

function Copied({ onReset }: { onReset(): void }) {
  return (
    <span>
      This is the given solution. To get the tick,{" "}
      <button type="button" class="link" onClick={once(onReset)}>
        start again
      </button>{" "}
      and write it yourself.
    </span>
  );
}

function Onward({
  course,
  next,
  children,
}: {
  course: Enrolled;
  next: Piece | undefined;
  children: ComponentChildren;
}) {
  return (
    <p class="onward">
      {children}
      <a class="button primary" href={next ? course.addressOf(next.slug) : course.end.address}>
        {next ? `Next: ${plainTitle(next)}` : course.end.title}
      </a>
    </p>
  );
}
