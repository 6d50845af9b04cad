// A result whose plan is written and parsed when it is first read. That can take as long as planning, and many callers
// want only the text.
import { parseJson } from "./json.js";
import type { Result } from "./types.js";

/** The key under which a result hides how to get its plan. Unlike a `WeakMap`, it also works through a proxy. */
const SOURCE = Symbol("plan");

type Lazy = Result & { [SOURCE]: { read: () => object } };

/** All results share it. Accessors of their own would give each result its own shape, which is slow to make. */
const PLAN: PropertyDescriptor = {
  get(this: Lazy) {
    return this[SOURCE].read();
  },
  set(this: Lazy, plan: object) {
    this[SOURCE].read = () => plan;
  },
  enumerable: true,
  configurable: true,
};

/** `text` gives the plan's JSON, and is called once at most. */
export function withLazyPlan(result: Result, text: () => string): Result {
  let parsed: object | undefined;
  const read = () => (parsed ??= parseJson(text()) as object);
  Object.defineProperty(result, SOURCE, { value: { read }, configurable: true });
  return Object.defineProperty(result, "plan", PLAN);
}
