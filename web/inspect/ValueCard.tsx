// The values of one expression, a few instances and iterations at a time.
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Cause, Inspection, Row, Wish } from "../../wasm/js/generated/types.js";
import { useStore } from "../store/index.js";
import { IconButton } from "../ui/Icon.js";
import { Place } from "../ui/Place.js";
import { Prose } from "../ui/Prose.js";
import { askNow } from "./ask.js";

const PAGE = 5;
/** A longer chain starts with only its origin shown. */
const SHORT_CHAIN = 1;

/** What a card asks for when it opens: the first page of the innermost expression, with secrets hidden. */
export const FIRST_WISH: Required<Wish> = { level: 0, reveal: false, filter: "", skip: 0, take: PAGE, merge: true };

interface Props {
  place: { path: string; start: number; end: number };
  /** The answer to `FIRST_WISH`. */
  first: Inspection;
  takesFocus: boolean;
  onClose(): void;
}

/** Asks again after each plan, and whenever the user pages, filters or moves to an outer expression. */
export function ValueCard({ place, first, takesFocus, onClose }: Props) {
  const store = useStore();
  const card = useRef<HTMLDivElement>(null);
  const wish = useSignal(FIRST_WISH);
  const shown = useSignal({ wish: FIRST_WISH, found: first, planned: store.planner.planned.peek() });
  const [wanted, planned] = [wish.value, store.planner.planned.value];
  const { found, wish: granted } = shown.value;

  useEffect(() => {
    if (wanted === shown.peek().wish && planned === shown.peek().planned) return;
    askNow(store, "inspect.at", { ...place, wish: wanted }).then((found) => {
      if (found && wanted === wish.peek()) shown.value = { wish: wanted, found, planned };
    });
  }, [store, place, wanted, planned, wish, shown]);
  useEffect(() => store.editor.light([found.range]), [store, found.range]);
  useEffect(() => {
    if (takesFocus) card.current?.focus({ preventScroll: true });
    // The editor is in the middle of an update when it takes a card away.
    return () => queueMicrotask(() => store.editor.light([]));
  }, [store, takesFocus]);

  const change = (more: Partial<Wish>) => (wish.value = { ...wish.value, ...more });
  const turn = (pages: number) => {
    const skip = wish.value.skip + pages * PAGE;
    const last = Math.floor(Math.max(0, found.matching - 1) / PAGE) * PAGE;
    change({ skip: skip < 0 ? last : skip > last ? 0 : skip });
  };
  const widen = (by: number) => {
    const level = wish.value.level + by;
    if (level >= 0 && level < found.steps.length) wish.value = { ...FIRST_WISH, level };
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const moves: Record<string, () => void> = {
      ArrowLeft: () => turn(-1),
      ArrowRight: () => turn(1),
      "[": () => widen(1),
      "]": () => widen(-1),
    };
    const action =
      event.key === "Escape" ? onClose : event.target instanceof HTMLInputElement ? null : moves[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };

  const isPaged = found.total > PAGE && !found.merged;
  const hides = granted.reveal || found.rows.some((row) => row.hides);
  const total = `${found.total.toLocaleString("en")}${found.capped ? "+" : ""}`;
  return (
    <div ref={card} class="value-card" role="dialog" aria-label="Value" tabIndex={-1} onKeyDown={onKeyDown}>
      {(isPaged || granted.filter) && (
        <div class="value-pages">
          <IconButton icon="back" label="Previous values" onClick={() => turn(-1)} />
          <IconButton icon="forward" label="Next values" onClick={() => turn(1)} />
          <span role="status">
            {found.rows.length ? `${granted.skip + 1}–${granted.skip + found.rows.length}` : 0} of{" "}
            {granted.filter ? found.matching.toLocaleString("en") : total}
          </span>
          <input
            class="field"
            type="search"
            aria-label="Filter by instance or iteration"
            placeholder="Filter"
            value={wanted.filter}
            onInput={({ currentTarget }) => change({ filter: currentTarget.value, skip: 0 })}
          />
        </div>
      )}
      <Notes notes={found.notes} />
      <ul class="value-rows" aria-live="polite">
        {found.rows.map((row, i) => (
          <ValueRow key={`${granted.level} ${granted.skip + i}`} row={row} sameIn={found.merged ? total : undefined} />
        ))}
      </ul>
      {(hides || found.steps.length > 1) && (
        <div class="value-actions">
          {hides && (
            <button type="button" class="link" onClick={() => change({ reveal: !granted.reveal, filter: "", skip: 0 })}>
              {granted.reveal ? "Hide secrets" : "Show secrets"}
            </button>
          )}
          {found.steps.length > 1 && (
            <>
              <Level label="Outer" keyName="[" isOff={granted.level + 1 >= found.steps.length} go={() => widen(1)} />
              <Level label="Inner" keyName="]" isOff={granted.level === 0} go={() => widen(-1)} />
            </>
          )}
        </div>
      )}
    </div>
  );
}

/** It is never disabled outright, which would drop the keyboard's focus. */
function Level({ label, keyName, isOff, go }: { label: string; keyName: string; isOff: boolean; go(): void }) {
  const name = `${label} expression`;
  return (
    <button
      type="button"
      class="link"
      aria-label={name}
      title={`${name}: ${keyName}`}
      aria-disabled={isOff}
      onClick={go}
    >
      {label}
    </button>
  );
}

function ValueRow({ row, sameIn }: { row: Row; sameIn: string | undefined }) {
  const label = [row.instance, row.iteration].filter(Boolean).join(", ");
  return (
    <li>
      {sameIn ? (
        <p class="value-label">The same all {sameIn} times</p>
      ) : (
        label && <p class="value-label mono">{label}</p>
      )}
      {row.value && (
        <div class="value-line">
          <pre>
            {row.value.map(([kind, text], i) => (
              <span key={i} class={`tok-${kind}`}>
                {text}
              </span>
            ))}
          </pre>
          {row.type && <span class="value-type mono">{row.type}</span>}
        </div>
      )}
      <Notes notes={row.notes} />
      {row.origins.map((chain, i) => (
        <Chain key={i} chain={chain} />
      ))}
    </li>
  );
}

function Chain({ chain }: { chain: Cause[] }) {
  const isOpen = useSignal(false);
  if (chain.length <= SHORT_CHAIN) return <Notes notes={chain} />;
  return (
    <div class="value-chain">
      <div>
        <Notes notes={isOpen.value ? chain : chain.slice(-1)} />
      </div>
      <button type="button" class="link" aria-expanded={isOpen.value} onClick={() => (isOpen.value = !isOpen.value)}>
        {isOpen.value ? "Less" : `${chain.length} steps`}
      </button>
    </div>
  );
}

function Notes({ notes }: { notes: Cause[] }) {
  const { reveal } = useStore();
  return (
    <>
      {notes.map(({ message, range }, i) => (
        <p key={i} class="value-note">
          <Prose text={message} /> {range && <Place range={range} onReveal={reveal} />}
        </p>
      ))}
    </>
  );
}
