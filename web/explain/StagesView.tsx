// How one instance was planned: prior state, configuration, proposed new state and the provider's plan, side by side.
import { type Signal, useSignal } from "@preact/signals";
import type { StagedInstance, StageRow } from "../../wasm/js/generated/types.js";
import type { StagesChoice } from "../plan/view.js";
import { useStore } from "../store/index.js";
import type { Planned } from "../store/planner.js";
import { Place } from "../ui/Place.js";
import { Prose } from "../ui/Prose.js";
import { useAnswer } from "./useAnswer.js";

const COLUMNS = [
  ["Prior state", "The object as refreshing found it."],
  ["Configuration", "What its block says. An argument that is not set is null."],
  [
    "Proposed",
    "The proposed new state: the configuration, with prior values for computed attributes that it leaves out.",
  ],
  ["Provider's plan", "The provider's answer to the other three."],
] as const;

interface Props {
  planned: Planned;
  chosen: Signal<StagesChoice>;
}

/** Shows the chosen instance, or else the first one that has an entry in the plan. */
export function StagesView({ planned, chosen }: Props) {
  const { reveal } = useStore();
  const instances = useAnswer(planned, "explain.instances", null);
  const onlyDiffering = useSignal(false);
  const address = instances && shownAddress(instances, chosen.value, planned);
  const stages = useAnswer(planned, "explain.stages", address ?? "");
  if (!instances) return <div class="scroller" />;
  if (!address) {
    return (
      <div class="empty">
        <strong>No resource is planned</strong>
        <p>This view shows how the plan of one resource came about.</p>
      </div>
    );
  }
  return (
    <div class="scroller stages">
      <div class="choice">
        <select
          class="field"
          aria-label="Resource"
          value={address}
          onChange={({ currentTarget }) => (chosen.value = { address: currentTarget.value })}
        >
          {instances.map((instance) => (
            <option key={instance.address}>{instance.address}</option>
          ))}
        </select>
        {stages?.range && <Place range={stages.range} onReveal={reveal} />}
        <label>
          <input
            type="checkbox"
            checked={onlyDiffering.value}
            onChange={({ currentTarget }) => (onlyDiffering.value = currentTarget.checked)}
          />{" "}
          Only changes
        </label>
      </div>
      {stages?.passes.map(({ summary, rows, cut }, i) => (
        <table key={i}>
          <caption>
            <Prose text={summary} /> {cut && `Only the first ${rows.length} rows are shown.`}
          </caption>
          <thead>
            <tr>
              {COLUMNS.map(([name, meaning]) => (
                <th key={name} scope="col" title={meaning}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          {rows.map((row, j) => (row.differs || !onlyDiffering.value) && <Row key={j} row={row} />)}
        </table>
      ))}
    </div>
  );
}

function shownAddress(instances: StagedInstance[], { address, resources }: StagesChoice, { entries }: Planned) {
  const atCursor = instances.filter(({ node }) => resources?.includes(node));
  const candidates = resources ? atCursor : instances;
  const chosen = candidates.find((instance) => instance.address === address) ?? atCursor[0];
  if (chosen) return chosen.address;
  const addresses = new Set(instances.map((instance) => instance.address));
  return (entries.find((entry) => addresses.has(entry.address)) ?? instances[0])?.address;
}

/** Two lines, so that four values have the whole width. */
function Row({ row: { depth, label, cells, differs, forces, note } }: { row: StageRow }) {
  return (
    <tbody class={differs ? "differs" : undefined} style={{ "--depth": depth }}>
      <tr>
        <th scope="rowgroup" colSpan={cells.length}>
          <span class="mono">{label}</span> {forces && <span class="tok-forces-replacement">forces replacement </span>}
          <span class="note">
            <Prose text={note} />
          </span>
        </th>
      </tr>
      <tr>
        {cells.map((cell, i) => (
          <td key={i} class={cell ? `tok-${cell[0] === "keyword" ? "plain" : cell[0]}` : "tok-plain"}>
            {cell?.[1] ?? "–"}
          </td>
        ))}
      </tr>
    </tbody>
  );
}
