import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { World } from "../../wasm/js/generated/types.js";
import { useStore } from "../store/index.js";
import type { Planned } from "../store/planner.js";

/** The state and cloud of an analysis. Undefined until the first answer, and null if they cannot be read. */
export function useWorld(planned: Planned | undefined): World | null | undefined {
  const { planner } = useStore();
  const world = useSignal<World | null | undefined>(undefined);
  useEffect(() => {
    if (!planned) return;
    planner.query(planned, "world", undefined).then((answer) => {
      if (answer !== undefined) world.value = answer;
    });
  }, [planner, planned, world]);
  return planned && world.value;
}
