import type { EntryAction } from "../../wasm/js/generated/types.js";

/** How each action looks in the plan and the graph. `tone` names a colour, which never appears without its symbol. */
export const ACTIONS: Record<EntryAction, { symbol: string; tone: string; word: string }> = {
  create: { symbol: "+", tone: "add", word: "create" },
  update: { symbol: "~", tone: "change", word: "update" },
  delete: { symbol: "-", tone: "destroy", word: "destroy" },
  "delete-then-create": { symbol: "-/+", tone: "destroy", word: "replace" },
  "create-then-delete": { symbol: "+/-", tone: "destroy", word: "replace" },
  read: { symbol: "<=", tone: "read", word: "read" },
  invoke: { symbol: ">", tone: "read", word: "invoke" },
  forget: { symbol: ".", tone: "destroy", word: "forget" },
  "no-op": { symbol: "", tone: "none", word: "no change" },
  blocked: { symbol: "…", tone: "blocked", word: "blocked by an error" },
};
