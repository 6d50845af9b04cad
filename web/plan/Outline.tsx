// The aids for a long plan: a filter, Fold all, and a count of its entries by module and action. Loaded on demand.
import { useSignal } from "@preact/signals";
import type { PlanEntry } from "../../wasm/js/generated/types.js";
import { Chevron } from "../ui/Icon.js";
import { VERBATIM } from "../ui/ModalForm.js";
import { ACTIONS } from "./actions.js";
import { DRIFT, groupOf, NO_FILTER, OUTPUTS, ROOT, wordOf } from "./filter.js";
import type { PlanView } from "./view.js";

/** What can lose data comes first. */
const ORDER = ["destroy", "replace", "forget", "update", "create", "read", "invoke", "move or import", "blocked"];

/** The empty name stands for every module. */
const GROUPS = [DRIFT, ROOT, "", OUTPUTS];

/** Here an open outline would be all that shows of the plan. */
const SHORT_SCREEN = "(max-height: 480px)";

interface Tally {
  action: PlanEntry["action"];
  total: number;
}

/** `listed` is how many of the entries pass the filter. */
export function Outline({ entries, listed, view }: { entries: readonly PlanEntry[]; listed: number; view: PlanView }) {
  const { filter, allFolded, folds } = view;
  const isOpen = useSignal(!matchMedia(SHORT_SCREEN).matches);
  const foldAll = () => {
    folds.value = new Set();
    allFolded.value = !allFolded.value;
  };
  const { text, group, word } = filter.value;
  return (
    <div class="plan-aids">
      <div class="aids-bar">
        <button
          type="button"
          class="button quiet small"
          aria-expanded={isOpen.value}
          onClick={() => (isOpen.value = !isOpen.value)}
        >
          <Chevron open={isOpen.value} /> Outline
        </button>
        <input
          class="field"
          type="search"
          aria-label="Filter the plan"
          placeholder="Filter"
          value={text}
          {...VERBATIM}
          onInput={({ currentTarget }) => (filter.value = { group, word, text: currentTarget.value })}
        />
        {(text || group !== undefined) && (
          <button type="button" class="link" onClick={() => (filter.value = NO_FILTER)}>
            Show all{" "}
            <span aria-live="polite">
              ({listed} of {entries.length} shown)
            </span>
          </button>
        )}
        <button type="button" class="button quiet small" onClick={foldAll}>
          {allFolded.value ? "Unfold all" : "Fold all"}
        </button>
      </div>
      {isOpen.value && <Groups entries={entries} view={view} />}
    </div>
  );
}

function Groups({ entries, view: { filter } }: { entries: readonly PlanEntry[]; view: PlanView }) {
  /** Pressing the choice that is on turns it off. */
  const choice = (group: string, word?: string) => {
    const isOn = filter.value.group === group && filter.value.word === word;
    const onClick = () => (filter.value = { text: filter.value.text, ...(!isOn && { group, word }) });
    return { type: "button", "aria-pressed": isOn, onClick } as const;
  };
  return (
    <ul class="outline" aria-label="Outline">
      {[...tally(entries)].sort(parentsFirst).map(([group, tallies]) => (
        <li key={group}>
          <button class="group mono" title={group} {...choice(group)}>
            {group}
          </button>
          {ORDER.map((word) => {
            const { action, total = 0 } = tallies.get(word) ?? {};
            return (
              action && (
                <button key={word} class={`badge tone-${ACTIONS[action].tone}`} {...choice(group, word)}>
                  {total} {word}
                  <span class="unseen"> in {group}</span>
                </button>
              )
            );
          })}
        </li>
      ))}
    </ul>
  );
}

/** The plan lists shallow modules first, but here each is followed by those that it calls. */
function parentsFirst([a]: [string, unknown], [b]: [string, unknown]): number {
  const rank = (group: string) => GROUPS.indexOf(GROUPS.includes(group) ? group : "");
  return rank(a) - rank(b) || (`${a}.` < `${b}.` ? -1 : 1);
}

function tally(entries: readonly PlanEntry[]): Map<string, Map<string, Tally>> {
  const groups = new Map<string, Map<string, Tally>>();
  for (const entry of entries) {
    const [group, word] = [groupOf(entry), wordOf(entry)];
    const tallies = groups.get(group) ?? new Map<string, Tally>();
    groups.set(group, tallies.set(word, { action: entry.action, total: (tallies.get(word)?.total ?? 0) + 1 }));
  }
  return groups;
}
