// What stands in for the plan while a scenario's earlier steps are played, and once that has been stopped.
import type { Scenario } from "../../wasm/js/scenario/scenario.js";
import { useStore } from "../store/index.js";
import { withoutCommands } from "../store/replay.js";

/** One section for both, so that the keyboard's focus stays on its button. */
export function Replaying({ scenario }: { scenario: Scenario }) {
  const { replaying, unplayed, planner } = useStore();
  const progress = replaying.value;
  const play = (wanted: Scenario) => {
    unplayed.value = wanted;
    planner.forget();
  };
  // The second click of a double click would undo the first.
  const press = ({ detail }: MouseEvent) => detail < 2 && (progress ? progress.stop() : play({ ...scenario }));
  return (
    <section class={progress ? "empty awaited patient" : "empty awaited"} aria-label="Earlier steps">
      <strong>{progress ? "Replaying the earlier steps" : "The earlier steps have not been replayed"}</strong>
      {progress ? (
        <p class="progress">
          <progress aria-label="Replay" max={progress.total} value={progress.done} />
          Command {Math.min(progress.done + 1, progress.total)} of {progress.total}
        </p>
      ) : (
        <p>The plan depends on the state that they leave. You can still read, edit and share the files.</p>
      )}
      <button type="button" class={progress ? "button" : "button primary"} onClick={press}>
        {progress ? "Stop" : "Replay them"}
      </button>
      {!progress && (
        <button type="button" class="link" onClick={() => play(withoutCommands(scenario))}>
          Go on without them, with a different state from the sender's
        </button>
      )}
    </section>
  );
}
