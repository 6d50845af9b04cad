import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { QueryAnswer, QueryArgument, QueryName } from "../../wasm/js/session-types.js";
import { useStore } from "../store/index.js";
import type { Planned } from "../store/planner.js";

/** Asks again for each analysis. The last answer stays until the next comes, so that nothing jumps while typing. */
export function useAnswer<N extends QueryName>(
  planned: Planned,
  name: N,
  argument: QueryArgument<N>,
): QueryAnswer<N> | undefined {
  const { engine, planner } = useStore();
  const answer = useSignal<QueryAnswer<N> | undefined>(undefined);
  const text = JSON.stringify(argument);
  useEffect(() => {
    let wanted = true;
    planner
      .settled()
      // A position or an address in the question may mean something else in a newer analysis.
      .then(() => (wanted && planned === planner.planned.peek() ? engine.ask(name, JSON.parse(text)) : undefined))
      .then(
        (reply) => {
          if (wanted && reply !== undefined) answer.value = reply;
        },
        // The next analysis restarts the engine, and asks again.
        () => {},
      );
    return () => {
      wanted = false;
    };
  }, [engine, planner, planned, name, text, answer]);
  return answer.value;
}
