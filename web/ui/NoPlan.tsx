import { useStore } from "../store/index.js";
import { awaitsModules, isHalted } from "../store/replay.js";
import { onDemand } from "./onDemand.js";
import { Replaying } from "./Replaying.js";

const AwaitedModules = onDemand(async () => (await import("../open/AwaitedModules.js")).AwaitedModules, "empty");

/** Stands in for a panel's content while there is no analysis. */
export function NoPlan({ preview }: { preview?: string | undefined }) {
  const { planner, unplayed, replaying } = useStore();
  const failure = planner.failure.value;
  if (unplayed.value && awaitsModules(unplayed.value)) return <AwaitedModules scenario={unplayed.value} />;
  if (failure === undefined && preview) {
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it can scroll, which a keyboard must be able to do.
      <section class="scroller preview patient" aria-label="The plan as text" tabIndex={0}>
        <p class="remark">This is the plan. It will follow your edits as soon as the engine has loaded.</p>
        <pre>{preview}</pre>
      </section>
    );
  }
  if (unplayed.value && (replaying.value || isHalted(unplayed.value))) return <Replaying scenario={unplayed.value} />;
  if (failure === undefined) return <p class="empty patient">Starting the engine…</p>;
  return (
    <div class="empty" role="alert">
      <strong>The engine stopped</strong>
      <p>
        <code>{failure}</code>
      </p>
      <p>Your files are safe, and the next edit starts it again.</p>
      <button type="button" class="button" disabled={planner.busy.value} onClick={() => planner.replan()}>
        Try again
      </button>
    </div>
  );
}
