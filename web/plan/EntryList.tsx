// The plan's entries, in batches. Only batches near the viewport are rendered, or have their diffs fetched.
import { useSignal } from "@preact/signals";
import { Fragment } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { DiffLine, PlanEntry } from "../../wasm/js/generated/types.js";
import { useStore } from "../store/index.js";
import type { Planned } from "../store/planner.js";
import { onDemand } from "../ui/onDemand.js";
import { isAtCursor } from "./cursor.js";
import { Entry } from "./Entry.js";
import { filtered, LONG_PLAN, NO_FILTER } from "./filter.js";
import type { PlanView } from "./view.js";

const Outline = onDemand(async () => (await import("./Outline.js")).Outline);
const Made = onDemand(async () => (await import("../world/Made.js")).Made);

const BATCH = 10;
/** Stands for a batch's height until it has been seen. */
const GUESSED_ENTRY_PX = 140;
const FOLDED_ENTRY_PX = 28;

const HEADINGS: Record<PlanEntry["kind"], string> = {
  drift: "Changed outside the configuration",
  resource: "Resources",
  action: "Actions",
  output: "Outputs",
};

interface Props {
  entries: readonly PlanEntry[];
  /** The analysis that they belong to. Undefined for a real plan, whose entries all have their lines. */
  planned: Planned | undefined;
  view: PlanView;
}

/** Scrolls to the entries of the block that the cursor enters. */
export function EntryList({ entries, planned, view }: Props) {
  const list = useRef<HTMLDivElement>(null);
  const atCursor = view.atCursor?.value;
  // A filter that is on stays in sight, however short the plan becomes.
  const filter = view.filter.value;
  const hasAids = entries.length >= LONG_PLAN || filter !== NO_FILTER;
  const positions = useMemo(() => filtered(entries, filter), [entries, filter]);
  // It scrolls when the cursor enters a block, never for an edit.
  useEffect(() => {
    const place = positions.findIndex((position) => isAtCursor(entries[position] as PlanEntry, atCursor));
    // Whoever has an answer open is reading it, and its links move the cursor.
    if (list.current && place >= 0 && !view.asked.peek()) return scrollToCurrent(list.current, place);
  }, [atCursor]);
  useLayoutEffect(() => list.current?.scrollTo(0, 0), [filter]);
  if (planned && !entries.length) return <NoEntries planned={planned} />;
  const batches = Array.from({ length: Math.ceil(positions.length / BATCH) }, (_, i) => i * BATCH);
  return (
    <>
      {hasAids && <Outline entries={entries} listed={positions.length} view={view} />}
      <div ref={list} class="scroller entries">
        {batches.map((start) => (
          <Batch key={start} entries={entries} planned={planned} view={view} positions={positions} start={start} />
        ))}
        {hasAids && !positions.length && <p class="empty">Nothing in the plan matches the filter.</p>}
      </div>
    </>
  );
}

function NoEntries({ planned }: { planned: Planned }) {
  if (planned.ok && !planned.incomplete.length) return <Made planned={planned} />;
  const [title, next] = planned.ok
    ? ["Planpad cannot tell what would change", "It lacks a module or a provider's schema. See below."]
    : ["Nothing can be planned yet", "See Problems, below."];
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{next}</p>
    </div>
  );
}

/** Scrolls this list alone, and only if no entry at the cursor is in sight. Gives a way to call that off. */
function scrollToCurrent(list: HTMLElement, place: number): () => void {
  const topOf = (element: Element) => element.getBoundingClientRect().top - list.getBoundingClientRect().top;
  const scroll = () => {
    const current = [...list.querySelectorAll("[aria-current]")];
    const isSeen = (entry: Element) => topOf(entry) + entry.clientHeight > 40 && topOf(entry) < list.clientHeight - 40;
    const target = current[0] ?? list.children[Math.floor(place / BATCH)];
    if (target && !current.some(isSeen)) list.scrollTop += topOf(target);
  };
  scroll();
  // A batch that was out of sight has its entries, and their true heights, only a moment later.
  const timer = setTimeout(scroll, 250);
  return () => clearTimeout(timer);
}

/** `positions` are those of all the entries that are listed, and `start` is this batch's place among them. */
function Batch({ entries, planned, view, positions, start }: Props & { positions: number[]; start: number }) {
  const element = useRef<HTMLDivElement>(null);
  const near = useSignal(start === 0);
  const height = useRef<number | undefined>(undefined);
  useLayoutEffect(() => {
    const observer = new IntersectionObserver(
      (changes) => {
        const change = changes.at(-1);
        // A hidden panel has no size, and should come back as it was.
        if (!change?.boundingClientRect.width) return;
        if (!change.isIntersecting) height.current = change.boundingClientRect.height;
        near.value = change.isIntersecting;
      },
      { root: element.current?.parentElement, rootMargin: "800px 0px" },
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [near]);

  const batch = useMemo(
    () => positions.slice(start, start + BATCH).map((position): Listed => [position, entries[position] as PlanEntry]),
    [entries, positions, start],
  );
  const allFolded = view.allFolded.value;
  // A height that was measured with other folds or other entries says nothing now.
  const filter = view.filter.value;
  useMemo(() => (height.current = undefined), [allFolded, filter]);
  const linesOf = useDiffs(planned, batch, near.value);
  const complete = near.value && batch.every(([, entry]) => linesOf(entry));
  const guessed = batch.length * (allFolded ? FOLDED_ENTRY_PX : GUESSED_ENTRY_PX);
  return (
    <div ref={element} style={{ minHeight: complete ? "" : `${height.current ?? guessed}px` }}>
      {near.value &&
        batch.map(([position, entry], i) => {
          const before = entries[positions[start + i - 1] ?? -1]?.kind ?? "resource";
          return (
            <Fragment key={keyOf(entry)}>
              {entry.kind !== before && <h3>{HEADINGS[entry.kind]}</h3>}
              <Entry
                id={keyOf(entry)}
                planned={planned}
                position={position}
                entry={entry}
                lines={linesOf(entry) ?? []}
                view={view}
              />
            </Fragment>
          );
        })}
    </div>
  );
}

type Listed = [position: number, entry: PlanEntry];

/** The diffs of a batch. Those of the previous plan stay for the moment that new ones take, so that nothing jumps. */
function useDiffs(planned: Planned | undefined, batch: Listed[], wanted: boolean) {
  const { planner } = useStore();
  const fetched = useSignal<ReadonlyMap<string, DiffLine[] | undefined>>(new Map());
  useEffect(() => {
    const missing = wanted ? batch.filter(([, entry]) => !entry.lines) : [];
    if (!planned || !missing.length) {
      if (fetched.value.size) fetched.value = new Map();
      return;
    }
    const positions = missing.map(([position]) => position);
    planner.query(planned, "diffs", positions).then((diffs) => {
      if (diffs) fetched.value = new Map(missing.map(([, entry], i) => [entry.action + keyOf(entry), diffs[i]]));
    });
  }, [planner, planned, batch, wanted, fetched]);
  return (entry: PlanEntry) => entry.lines ?? fetched.value.get(entry.action + keyOf(entry));
}

function keyOf({ kind, address }: PlanEntry): string {
  return `${kind} ${address}`;
}
