// The Graph tab. Loaded on demand.
import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Graph, GraphNode } from "../../wasm/js/generated/types.js";
import { NoPlan } from "../ui/NoPlan.js";
import type { PanelProps } from "../ui/panels.js";
import { usePlanned } from "../ui/usePlanned.js";
import { count } from "../words.js";
import { Drawing } from "./Drawing.js";
import { useLayouter } from "./layouter.js";
import { useIdsAtCursor, useListings } from "./link.js";
import { type Detail, groupKey, isUnused, isValue, neighbourhood, outline, suitableDetail } from "./outline.js";
import { Stepper } from "./Stepper.js";
import { useGraph } from "./useGraph.js";
import { Viewport } from "./Viewport.js";

/** What the user has decided. The rest follows the graph's size. */
interface Choices {
  values?: boolean;
  unused?: boolean;
  /** Draw only the neighbourhood of the declaration at the cursor. */
  near: boolean;
  folded: ReadonlyMap<string, boolean>;
  /** The resources whose instances are shown. */
  listed: ReadonlySet<string>;
}

const SWITCHES = [
  ["values", hasAny(isValue), "Values", "Show variables, locals, outputs and providers"],
  ["unused", hasAny(isUnused), "Unused", "Show resources that have no instances"],
  ["near", isLarge, "Near cursor", "Show only the declaration at the cursor, what it needs and what needs it"],
] as const;
/** Up to this many nodes, a neighbourhood would be most of the graph. */
const FEW_NODES = 12;

/** Switches between the graph of declarations and the operations of an apply. */
export function GraphPanel({ visible }: PanelProps) {
  const stepping = useSignal<boolean | undefined>(undefined);
  const choices = useSignal<Choices>({ near: false, folded: new Map(), listed: new Set() });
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
  const planned = usePlanned(visible);
  const whole = useGraph(planned);
  const layouter = useLayouter();
  const chosen = choices.value;
  const atCursor = useIdsAtCursor(visible, planned);
  const listings = useListings(chosen.listed, planned);
  // Between two blocks, the neighbourhood stays that of the last one.
  const centre = useRef(atCursor);
  if (atCursor.length) centre.current = atCursor;
  const around = chosen.near ? centre.current : undefined;
  const graph = useMemo(() => whole && (around ? neighbourhood(whole, around) : whole), [whole, around]);
  const detail = useMemo(() => graph && { ...detailFor(graph, chosen), listings }, [graph, chosen, listings]);
  useEffect(() => {
    if (graph && detail) layouter.show(outline(graph, detail));
  }, [layouter, graph, detail]);
  /** What the user last pressed, which the view keeps in sight until the cursor moves on. */
  const pressed = useSignal<{ ids: string[]; atCursor: unknown } | undefined>(undefined);
  if (!planned) return <NoPlan />;
  if (!whole || !graph || !detail) return <Blank failure={undefined} ready={false} isNear={false} />;

  const drawn = layouter.drawn.value;
  const choose = (more: Partial<Choices>, ...ids: string[]) => {
    choices.value = { ...chosen, ...more };
    pressed.value = { ids, atCursor };
  };
  const fold = (id: string, folded: boolean) => choose({ folded: new Map(chosen.folded).set(id, folded) }, id);
  const list = (id: string) => {
    const listed = new Set(chosen.listed);
    choose({ listed: listed.delete(id) ? listed : listed.add(id) }, id);
  };
  const drawnFor = (ids: readonly string[]) =>
    ids
      .flatMap((id) => drawn?.outline.foldedInto?.get(id) ?? [id, groupKey(id)])
      .filter((id) => drawn?.placement.rectangles.has(id));
  const linked = drawnFor(atCursor);
  const cycle = whole.edges.filter((edge) => edge.cycle).map(({ to }) => to);
  const latest = pressed.value?.atCursor === atCursor ? pressed.value : undefined;
  const [inSight = ""] = [...drawnFor(latest?.ids ?? []), ...linked, ...(atCursor.length ? [] : drawnFor(cycle))];
  const spot = drawn?.placement.rectangles.get(inSight);
  const shown = drawn?.outline.boxes.filter((box) => !box.folded).length ?? 0;
  const total = count(whole.nodes.length, "declaration");
  const isHidden = drawn && !linked.length && !layouter.busy.value && !chosen.near;
  const hidden = isHidden ? whole.nodes.find(({ id }) => atCursor.includes(id)) : undefined;
  return (
    <>
      <div class="toolbar graph-tools">
        <p class="totals">{drawn && shown < whole.nodes.length ? `${shown} of ${total}` : total}</p>
        {cycle.length > 0 && (
          <button type="button" class="tone-destroy symbol" onClick={() => choose({ near: false }, ...cycle)}>
            ↻ Has a cycle
          </button>
        )}
        {layouter.busy.value && <span class="busy" title="Laying out" />}
        {SWITCHES.filter(([, isOffered]) => isOffered(whole, chosen)).map(([name, , label, hint]) => {
          const isOn = name === "near" ? chosen.near : detail[name];
          return (
            <label key={name} class="switch" title={hint}>
              <input type="checkbox" checked={isOn} onChange={() => choose({ [name]: !isOn })} />
              {label}
            </label>
          );
        })}
        {children}
      </div>
      {drawn?.outline.boxes.length ? (
        <Viewport
          drawn={drawn}
          subject={`${chosen.values} ${chosen.unused} ${around}`}
          spot={spot && { ...spot, reason: latest ?? atCursor }}
        >
          {(part) => <Drawing {...drawn} outline={part} linked={linked} onFold={fold} onList={list} />}
        </Viewport>
      ) : (
        <Blank failure={layouter.failure.value} ready={drawn !== undefined} isNear={chosen.near} />
      )}
      {hidden && (
        <div class="graph-hint patient">
          <p>
            <code>{hidden.label}</code> is hidden.{" "}
            <button type="button" class="link" onClick={() => choose({ near: true })}>
              Show what is near it
            </button>
          </p>
        </div>
      )}
    </>
  );
}

function hasAny(test: (node: GraphNode) => boolean) {
  return ({ nodes }: Graph, { near }: Choices) => !near && nodes.some(test);
}

function isLarge({ nodes }: Graph, { near }: Choices): boolean {
  return near || nodes.length > FEW_NODES;
}

function Blank({ failure, ready, isNear }: { failure: string | undefined; ready: boolean; isNear: boolean }) {
  const advice = isNear ? "Put the cursor in a declaration." : "Each declaration becomes a box here.";
  if (failure === undefined && !ready) return <p class="empty patient">Laying out…</p>;
  return (
    <div class="empty">
      <strong>{failure ? "This graph could not be laid out" : "Nothing to draw"}</strong>
      <p>{failure ? `The layout stopped: ${failure}. Try less detail.` : advice}</p>
    </div>
  );
}

function foldedBy({ folded }: Choices): string[] {
  return [...folded.keys()].filter((id) => folded.get(id));
}

function detailFor(graph: Graph, chosen: Choices): Detail {
  if (chosen.near) return { values: true, unused: true, folded: new Set(foldedBy(chosen)) };
  const suitable = suitableDetail(graph);
  const folded = graph.modules.map(({ id }) => id).filter((id) => chosen.folded.get(id) ?? suitable.folded.has(id));
  return {
    values: chosen.values ?? suitable.values,
    unused: chosen.unused ?? suitable.unused,
    folded: new Set(folded),
  };
}
