// The State tab: what the state file holds, as it was last written.
import { useSignal } from "@preact/signals";
import type { StateObject, World } from "../../wasm/js/generated/types.js";
import { press } from "../store/commands.js";
import { withFlag } from "../store/flags.js";
import { useStore } from "../store/index.js";
import { NoPlan } from "../ui/NoPlan.js";
import type { PanelProps } from "../ui/panels.js";
import { usePlanned } from "../ui/usePlanned.js";
import { count } from "../words.js";
import { Action, Change, FileLink, Paged, Row, Unreadable } from "./parts.js";
import { useWorld } from "./useWorld.js";

/** Up to this many objects start unfolded. */
const FEW = 6;

/** Lists objects and outputs. A sensitive output stays hidden until it is asked for. */
export function StatePanel({ visible }: PanelProps) {
  const planned = usePlanned(visible);
  const world = useWorld(planned);
  if (!planned || world === undefined) return <NoPlan />;
  const path = planned.statePath;
  if (!world) return <Unreadable what="state" path={path} />;
  const { objects, outputs, serial } = world;
  return (
    <>
      <div class="toolbar">
        <p class="totals">
          <strong>{count(objects.length, "object")}</strong> {serial > 0 && <span>serial {serial}</span>}
        </p>
        <FileLink path={path} />
      </div>
      {objects.length || outputs.length ? (
        <div class="scroller world">
          <Paged items={objects}>
            {(object) => (
              <ObjectRow
                key={`${object.address} ${object.deposed}`}
                object={object}
                startsOpen={objects.length <= FEW}
              />
            )}
          </Paged>
          {outputs.length > 0 && <h3>Outputs</h3>}
          <Paged items={outputs}>{(output) => <OutputRow key={output.name} {...output} />}</Paged>
        </div>
      ) : (
        <div class="empty">
          <strong>The state is empty</strong>
          <p>
            Apply the plan, or drop a real <code>terraform.tfstate</code> on the page.
          </p>
        </div>
      )}
    </>
  );
}

function ObjectRow({ object, startsOpen }: { object: StateObject; startsOpen: boolean }) {
  const store = useStore();
  const { address, mode, deposed, tainted, dependencies, text } = object;
  const replace = () => {
    store.planner.flags.value = withFlag(store.planner.flags.value, `-replace=${address}`);
    store.showPanel("Plan");
  };
  const marks = (
    <>
      {tainted && (
        <span class="badge tone-destroy" title="The next plan replaces it">
          tainted
        </span>
      )}
      {deposed && (
        <span class="badge tone-change" title="It was replaced, and still waits to be destroyed">
          deposed {deposed}
        </span>
      )}
    </>
  );
  const actions = mode === "managed" && !deposed && (
    <>
      <Change
        name={tainted ? "Untaint" : "Taint"}
        hint="Change its mark in the state"
        onClick={() => press(store, [tainted ? "untaint" : "taint", address])}
      />
      <Action name="Replace" hint="Plan with -replace, which leaves the state as it is" onClick={replace} />
    </>
  );
  const body = text.trimEnd();
  const details = dependencies.length ? `${body}\n# depends on ${dependencies.join(", ")}` : body;
  return <Row name={address} marks={marks} actions={actions} details={details} startsOpen={startsOpen} />;
}

function OutputRow({ name, text, sensitive }: World["outputs"][number]) {
  /** Asking to see one value is not asking to see the next. */
  const revealed = useSignal<string | undefined>(undefined);
  const hidden = sensitive && revealed.value !== text;
  return (
    <Row
      name={name}
      marks={sensitive && <span class="badge">sensitive</span>}
      actions={
        sensitive && (
          <Action name={hidden ? "Show" : "Hide"} onClick={() => (revealed.value = hidden ? text : undefined)} />
        )
      }
      details={hidden ? "(sensitive value)" : text}
      startsOpen
    />
  );
}
