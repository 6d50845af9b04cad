// A real plan in the diff view. It has no editor, since the plan holds no source. Loaded on demand.
import { useLayoutEffect, useRef } from "preact/hooks";
import { EntryList } from "../plan/EntryList.js";
import { Totals } from "../plan/Totals.js";
import { useListView } from "../plan/view.js";
import { useStore } from "../store/index.js";
import { Icon } from "../ui/Icon.js";
import { Prose } from "../ui/Prose.js";

/** Takes the place of the playground until it is closed. */
export function RealPlanPage() {
  const { realPlan } = useStore();
  const view = useListView();
  const tab = useRef<HTMLButtonElement>(null);
  // Whatever had the focus has left the page.
  useLayoutEffect(() => tab.current?.focus(), []);
  const plan = realPlan.value;
  if (!plan) return null;
  const { name, version, entries, totals, gaps } = plan;
  return (
    <main class="real-plan">
      <div class="bar">
        <div role="tablist" aria-label="Output">
          <button ref={tab} type="button" class="tab" role="tab" id="tab-Plan" aria-controls="panel-Plan" aria-selected>
            Plan
          </button>
        </div>
        <h2 class="mono">{name}</h2>
        <span class="badge">Read-only</span>
        <span class="spacer" />
        <button type="button" class="button" onClick={() => (realPlan.value = undefined)}>
          Close the plan
        </button>
      </div>
      <div class="panel" role="tabpanel" id="panel-Plan" aria-labelledby="tab-Plan">
        <div class="toolbar">
          <Totals planned={{ ok: true, totals, entries, incomplete: gaps }} />
        </div>
        <div class="offer">
          <p>
            A real plan{version && `, made by version ${version}`}. Sensitive values are hidden, and nothing of it is
            saved or sent.
          </p>
          {gaps.map((gap) => (
            <p key={gap} class="whole-line">
              <Icon name="warning" /> <Prose text={gap} />
            </p>
          ))}
        </div>
        <EntryList entries={entries} planned={undefined} view={view} />
      </div>
    </main>
  );
}
