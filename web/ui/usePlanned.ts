import { useRef } from "preact/hooks";
import { useStore } from "../store/index.js";
import type { Planned } from "../store/planner.js";

/** The latest analysis. A hidden panel keeps the one it last showed, and is not rendered again for new ones. */
export function usePlanned(visible: boolean): Planned | undefined {
  const { planner } = useStore();
  const shown = useRef<Planned | undefined>(undefined);
  if (visible) shown.current = planner.planned.value;
  return shown.current;
}
