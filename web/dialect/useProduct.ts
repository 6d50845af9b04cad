import { DIALECTS } from "../../wasm/js/dialect.js";
import { useStore } from "../store/index.js";

/** The name of the tool that the store answers as, for sentences about what the real one would do. */
export function useProduct(): string {
  return DIALECTS[useStore().planner.dialect.value].product;
}
