import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Graph } from "../../wasm/js/generated/types.js";
import { useStore } from "../store/index.js";
import type { Planned } from "../store/planner.js";

/** The graph of `planned`. That of the previous plan stays for the moment that a new one takes. */
export function useGraph(planned: Planned | undefined): Graph | undefined {
  const { planner } = useStore();
  const graph = useSignal<Graph | undefined>(undefined);
  useEffect(() => {
    if (!planned) graph.value = undefined;
    else planner.query(planned, "graph", undefined).then((answer) => answer && (graph.value = answer));
  }, [planner, planned, graph]);
  return planned && graph.value;
}
