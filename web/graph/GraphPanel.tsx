// The Graph tab. Loaded on demand.
import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Graph } from "../../wasm/js/view-types.js";
import { NoPlan } from "../ui/NoPlan.js";
import type { PanelProps } from "../ui/Output.js";
import { usePlanned } from "../ui/usePlanned.js";
import { count } from "../words.js";
import { Drawing } from "./Drawing.js";
import { useLayouter } from "./layouter.js";
import { type Detail, isUnused, isValue, outline, suitableDetail } from "./outline.js";
import { Stepper } from "./Stepper.js";
import { Viewport } from "./Viewport.js";

/** What the user has decided. The rest follows the graph's size. */
interface Choices {
  values?: boolean;
  unused?: boolean;
  folded: ReadonlyMap<string, boolean>;
}

const SWITCHES = [
  ["values", isValue, "Values", "Show variables, locals, outputs and providers"],
  ["unused", isUnused, "Unused", "Show resources that have no instances"],
] as const;

export function GraphPanel({ visible }: PanelProps) {
  const stepping = useSignal<boolean | undefined>(undefined);
  const choices = useSignal<Choices>({ folded: new Map() });
  // The button moves to the other view's toolbar, which would drop the keyboard's focus.
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (stepping.value !== undefined) button.current?.focus();
  }, [stepping.value]);
  const toggle = (
    <button
      ref={button}
      type="button"
      class="button small"
      title="Follow an apply one operation at a time"
      aria-pressed={stepping.value === true}
      onClick={() => (stepping.value = !stepping.value)}
    >
      Step through
    </button>
  );
  return stepping.value ? (
    <Stepper visible={visible}>{toggle}</Stepper>
  ) : (
    <Declarations visible={visible} choices={choices}>
      {toggle}
    </Declarations>
  );
}

interface DeclarationsProps extends PanelProps {
  choices: Signal<Choices>;
  /** They end the toolbar. */
  children: ComponentChildren;
}

function Declarations({ visible, choices, children }: DeclarationsProps) {
  const graph = usePlanned(visible)?.graph;
  const layouter = useLayouter();
  const chosen = choices.value;
  const detail = useMemo(() => graph && detailFor(graph, chosen), [graph, chosen]);
  useEffect(() => {
    if (graph && detail) layouter.show(outline(graph, detail));
  }, [layouter, graph, detail]);
  if (!graph || !detail) return <NoPlan />;

  const drawn = layouter.drawn.value;
  const fold = (module: string, folded: boolean) => {
    choices.value = { ...chosen, folded: new Map(chosen.folded).set(module, folded) };
  };
  const shown = drawn?.outline.boxes.filter((box) => !box.folded).length ?? 0;
  const total = count(graph.nodes.length, "declaration");
  return (
    <>
      <div class="toolbar">
        <p class="totals">
          {drawn && shown < graph.nodes.length ? `${shown} of ${total}` : total}
          {graph.edges.some((edge) => edge.cycle) && <strong class="tone-destroy symbol">↻ Has a cycle</strong>}
        </p>
        {layouter.busy.value && <span class="busy" title="Laying out" />}
        {SWITCHES.filter(([, concerns]) => graph.nodes.some(concerns)).map(([name, , label, hint]) => (
          <label key={name} class="switch" title={hint}>
            <input
              type="checkbox"
              checked={detail[name]}
              onChange={() => (choices.value = { ...chosen, [name]: !detail[name] })}
            />
            {label}
          </label>
        ))}
        {children}
      </div>
      {drawn?.outline.boxes.length ? (
        <Viewport width={drawn.placement.width} height={drawn.placement.height} subject={chosen}>
          <Drawing {...drawn} onFold={fold} />
        </Viewport>
      ) : (
        <Blank failure={layouter.failure.value} ready={drawn !== undefined} />
      )}
    </>
  );
}

function Blank({ failure, ready }: { failure: string | undefined; ready: boolean }) {
  if (failure === undefined && !ready) return <p class="empty patient">Laying out…</p>;
  return (
    <div class="empty">
      <strong>{failure ? "This graph could not be laid out" : "Nothing to draw"}</strong>
      <p>{failure ? `The layout stopped: ${failure}. Try less detail.` : "Each declaration becomes a box here."}</p>
    </div>
  );
}

function detailFor(graph: Graph, chosen: Choices): Detail {
  const suitable = suitableDetail(graph);
  const folded = graph.modules.map(({ id }) => id).filter((id) => chosen.folded.get(id) ?? suitable.folded.has(id));
  return {
    values: chosen.values ?? suitable.values,
    unused: chosen.unused ?? suitable.unused,
    folded: new Set(folded),
  };
}
