import type { QueryAnswer, QueryArgument, QueryName } from "../../wasm/js/session-types.js";
import type { Store } from "../store/index.js";

/** Asks about the files as they are now. Undefined if there is no plan, or if they change before the answer comes. */
export async function askNow<N extends QueryName>(
  { engine, planner }: Pick<Store, "engine" | "planner">,
  name: N,
  argument: QueryArgument<N>,
): Promise<QueryAnswer<N> | undefined> {
  await planner.settled();
  const planned = planner.planned.peek();
  if (!planned || !engine.hasAnalysis) return undefined;
  const answer = await engine.ask(name, argument).catch(() => undefined);
  return planned === planner.planned.peek() && !planner.busy.peek() ? answer : undefined;
}
