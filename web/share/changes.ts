// Tells a change to the work from a look around it, such as opening a file or visiting a step.
import { effect, untracked } from "@preact/signals";
import type { Store } from "../store/index.js";
import { type History, isSame } from "../store/timeline.js";

/** Calls back after each change, with whether it was an edit. Returns how to stop. */
export function watchWork(
  { timeline, planner, workspace, layout, unplayed }: Store,
  onChange: (isEdit: boolean) => void,
) {
  const { now, flags, values, env, dialect } = planner;
  const watched = [workspace.contents, workspace.active, layout.panel, unplayed, now, flags, values, env, dialect];
  let last: History | undefined;
  let lastDialect = dialect.peek();
  let waiting = false;
  return effect(() => {
    for (const signal of [...watched, timeline.branches, timeline.branch, timeline.visit]) void signal.value;
    untracked(() => {
      const [before, replayed] = [last, waiting && !unplayed.value];
      const hasSwitched = dialect.value !== lastDialect;
      [last, lastDialect] = [timeline.history, dialect.value];
      waiting = unplayed.value !== undefined;
      // What a replay adds was in the scenario all along.
      if (before) onChange(hasSwitched || (!replayed && differ(before, last)));
    });
  });
}

/** Calls back once, at the next edit. Returns how to call that off. */
export function whenEdited(store: Store, onEdit: () => void): () => void {
  const stop = watchWork(store, (isEdit) => {
    if (!isEdit) return;
    stop();
    onEdit();
  });
  return stop;
}

function differ(a: History, b: History): boolean {
  const present = ({ branches, branch, visit, current }: History, index: number) =>
    index === branch && !visit ? current : branches[index]?.present;
  if (a.branches.length !== b.branches.length) return true;
  return a.branches.some(({ steps }, index) => {
    const [before, after] = [present(a, index), present(b, index)];
    return steps.length !== b.branches[index]?.steps.length || !before || !after || !isSame(before, after);
  });
}
