// Shows a plan that the real tool made, over the work on screen. Loaded on demand.
//
// Invariant: its text goes to the engine and nowhere else. Only the engine's answer is kept, which holds no secret.
import type { DiffLine, PlanEntry } from "../../wasm/js/generated/types.js";
import type { Content } from "../../wasm/js/types.js";
import type { Picked } from "../files/intake.js";
import type { Store } from "../store/index.js";
import { messageOf } from "../words.js";
import { type PrintedKind, printedKind, textOf } from "./recognise.js";

const MAX_PLAN_BYTES = 64 << 20;
/** A larger plan takes long enough to need a word. */
const SLOW_BYTES = 2 << 20;

/** What each of the other kinds is, and why it will not do. */
export const NOT_JSON: Record<Exclude<PrintedKind, "json">, string> = {
  text: "This is a plan's text. It leaves out most values, so Planpad cannot plan or draw it.",
  stream: "This is the output of `plan -json`, which holds no values.",
  saved: "This is a saved plan, which only the tool that made it can read.",
};

/** What to do instead. */
export const WHAT_TO_BRING =
  "To see a real plan, run `tofu plan -out=tfplan` and `tofu show -json tfplan > plan.json` (or the same with `terraform`), and drop `plan.json` on this page. To try changes, open the `.tf` files.";

/** Says what to bring, if the file is a plan in another form. */
export async function showPickedPlan(store: Store, { path, blob }: Picked): Promise<void> {
  const bytes = new Uint8Array(await blob.slice(0, MAX_PLAN_BYTES + 1).arrayBuffer());
  const kind = printedKind(bytes) ?? "json";
  if (kind === "json") await showRealPlan(store, path, bytes);
  else store.notices.fail(`${NOT_JSON[kind]} ${WHAT_TO_BRING}`);
}

/** Says why, if it cannot. */
export async function showRealPlan({ engine, notices, realPlan }: Store, name: string, content: Content) {
  try {
    if (content.length > MAX_PLAN_BYTES) throw new Error(`it has more than ${MAX_PLAN_BYTES >> 20} MB`);
    if (content.length > SLOW_BYTES) notices.tell("Reading the plan…");
    const text = typeof content === "string" ? content : textOf(content, "utf-8");
    const { reading, diffs } = await engine.call("readPlan", text);
    if ("refusal" in reading) throw new Error(reading.refusal);
    const entries = reading.plan.entries.map((entry, at) => withLines(entry, diffs[at] ?? "[]"));
    realPlan.value = { ...reading.plan, entries, name };
  } catch (error) {
    notices.fail(`That plan cannot be shown: ${messageOf(error)}.`);
  }
}

/** The lines are parsed when they first come into view. */
function withLines(entry: PlanEntry, json: string): PlanEntry {
  let lines: DiffLine[] | undefined;
  return {
    ...entry,
    get lines() {
      lines ??= JSON.parse(json);
      return lines;
    },
  };
}
