// The plan's entries, in batches. Only batches near the viewport are rendered, or have their diffs fetched.
import { useSignal } from "@preact/signals";
import { Fragment } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { DiffLine, PlanEntry } from "../../wasm/js/generated/types.js";
import { useStore } from "../store/index.js";
import type { Planned } from "../store/planner.js";
import { isAtCursor } from "./cursor.js";
import { Entry } from "./Entry.js";
import type { PlanView } from "./view.js";

const BATCH = 10;
/** Stands for a batch's height until it has been seen. */
const GUESSED_ENTRY_PX = 140;

const HEADINGS: Record<PlanEntry["kind"], string> = {
  drift: "Changed outside the configuration",
  resource: "Resources",
  output: "Outputs",
};

/** Scrolls to the entries of the block that the cursor enters. */
export function EntryList({ planned, view }: { planned: Planned; view: PlanView }) {
  const { entries } = planned;
  const list = useRef<HTMLDivElement>(null);
  const atCursor = view.atCursor.value;
  // It scrolls when the cursor enters a block, never for an edit.
  useEffect(() => {
    const position = entries.findIndex((entry) => isAtCursor(entry, atCursor));
    // Whoever has an answer open is reading it, and its links move the cursor.
    if (list.current && position >= 0 && !view.asked.peek()) return scrollToCurrent(list.current, position);
  }, [atCursor]);
  if (!entries.length) return <NoEntries planned={planned} />;
  return (
    <div ref={list} class="scroller entries">
      {Array.from({ length: Math.ceil(entries.length / BATCH) }, (_, i) => (
        <Batch key={i} planned={planned} start={i * BATCH} view={view} />
      ))}
    </div>
  );
}

function NoEntries({ planned: { ok, incomplete } }: { planned: Planned }) {
  const [title, next] = !ok
    ? ["Nothing can be planned yet", "See Problems, below."]
    : incomplete.length
      ? ["Planpad cannot tell what would change", "It lacks a module or a provider's schema. See Problems, below."]
      : ["Nothing to do", "Add or change a resource or an output, and it shows up here."];
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{next}</p>
    </div>
  );
}

/** Scrolls this list alone, and only if no entry at the cursor is in sight. Gives a way to call that off. */
function scrollToCurrent(list: HTMLElement, position: number): () => void {
  const topOf = (element: Element) => element.getBoundingClientRect().top - list.getBoundingClientRect().top;
  const scroll = () => {
    const current = [...list.querySelectorAll("[aria-current]")];
    const isSeen = (entry: Element) => topOf(entry) + entry.clientHeight > 40 && topOf(entry) < list.clientHeight - 40;
    const target = current[0] ?? list.children[Math.floor(position / BATCH)];
    if (target && !current.some(isSeen)) list.scrollTop += topOf(target);
  };
  scroll();
  // A batch that was out of sight has its entries, and their true heights, only a moment later.
  const timer = setTimeout(scroll, 250);
  return () => clearTimeout(timer);
}

function Batch({ planned, start, view }: { planned: Planned; start: number; view: PlanView }) {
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

  const entries = planned.entries.slice(start, start + BATCH);
  const linesOf = useDiffs(planned, start, near.value);
  const complete = near.value && entries.every(linesOf);
  return (
    <div
      ref={element}
      style={{ minHeight: complete ? "" : `${height.current ?? entries.length * GUESSED_ENTRY_PX}px` }}
    >
      {near.value &&
        entries.map((entry, i) => {
          const before = planned.entries[start + i - 1]?.kind ?? "resource";
          return (
            <Fragment key={keyOf(entry)}>
              {entry.kind !== before && <h3>{HEADINGS[entry.kind]}</h3>}
              <Entry
                id={keyOf(entry)}
                planned={planned}
                position={start + i}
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

/** The diffs of a batch. Those of the previous plan stay for the moment that new ones take, so that nothing jumps. */
function useDiffs(planned: Planned, start: number, wanted: boolean): (entry: PlanEntry) => DiffLine[] | undefined {
  const { planner } = useStore();
  const fetched = useSignal<ReadonlyMap<string, DiffLine[] | undefined>>(new Map());
  useEffect(() => {
    const batch = wanted ? [...planned.entries.slice(start, start + BATCH).entries()] : [];
    const missing = batch.filter(([, entry]) => !entry.lines);
    if (!missing.length) {
      if (fetched.value.size) fetched.value = new Map();
      return;
    }
    const positions = missing.map(([i]) => start + i);
    planner.query(planned, "diffs", positions).then((diffs) => {
      if (diffs) fetched.value = new Map(missing.map(([, entry], i) => [entry.action + keyOf(entry), diffs[i]]));
    });
  }, [planner, planned, start, wanted, fetched]);
  return (entry) => entry.lines ?? fetched.value.get(entry.action + keyOf(entry));
}

function keyOf({ kind, address }: PlanEntry): string {
  return `${kind} ${address}`;
}
