// One resource or output of the plan: a heading that leads to its source, and its diff.
import { type Signal, useSignal } from "@preact/signals";
import type { DiffLine, PlanEntry } from "../../wasm/js/view-types.js";
import { useStore } from "../store/index.js";
import { Chevron } from "../ui/Icon.js";
import { Prose } from "../ui/Prose.js";
import { count } from "../words.js";
import { ACTIONS } from "./actions.js";
import { type Row, visibleRows } from "./rows.js";

/** The entries and lines that are folded. */
export type Folds = ReadonlySet<string>;

const ROWS_AT_FIRST = 200;
const MORE_ROWS = 2000;

const TRUST: Record<NonNullable<PlanEntry["trust"]>, [label: string, meaning: string]> = {
  checked: ["checked", "This type's mock is checked against the real provider."],
  measured: ["measured", "This type's defaults and replacement rules were measured from the real provider."],
  declared: ["declared", "This type does what your .mock.hcl file says. No real provider was asked."],
  "schema-only": ["schema only", "Only this type's schema is known. Defaults and replacements may differ for real."],
  "no-schema": ["no schema", "Planpad does not know this type. Its arguments are taken as written, unchecked."],
};

const LINE_TONES = { "": "none", "+": "add", "-": "destroy", "~": "change" };

interface Props {
  id: string;
  entry: PlanEntry;
  lines: DiffLine[];
  folds: Signal<Folds>;
}

export function Entry({ id, entry: { action, address, headline, notes, range, trust }, lines, folds }: Props) {
  const { reveal } = useStore();
  const limit = useSignal(ROWS_AT_FIRST);
  const toggle = (fold: string) => {
    const next = new Set(folds.value);
    if (!next.delete(fold)) next.add(fold);
    folds.value = next;
  };
  const open = !folds.value.has(id);
  const rows = open ? visibleRows(lines, (fold) => folds.value.has(id + fold)) : [];
  const { symbol, tone } = ACTIONS[action];
  const title = (
    <>
      <span class="symbol">{symbol}</span> <span class="address">{address}</span>{" "}
      <span class="headline">
        <Prose text={headline} />
      </span>
    </>
  );
  return (
    <article class={`entry tone-${tone}`} aria-label={address}>
      <header>
        {lines.length > 0 && <Fold open={open} label={`Details of ${address}`} onClick={() => toggle(id)} />}
        {range ? (
          <button
            type="button"
            class="title"
            title={`Go to ${range.filename}:${range.start.line}`}
            onClick={() => reveal(range)}
          >
            {title}
          </button>
        ) : (
          <p class="title">{title}</p>
        )}
        {trust && (
          <span class={`badge trust-${trust}`} title={TRUST[trust][1]}>
            {TRUST[trust][0]}
          </span>
        )}
      </header>
      {notes.map((note, i) => (
        <p key={i} class="remark">
          <Prose text={note} />
        </p>
      ))}
      {rows.length > 0 && (
        <div class="diff">
          {rows.slice(0, limit.value).map((row, i) => (
            <Line key={i} row={row} onFold={(fold) => toggle(id + fold)} />
          ))}
          {rows.length > limit.value && (
            <button type="button" class="link more" onClick={() => (limit.value += MORE_ROWS)}>
              Show more: {count(rows.length - limit.value, "line")} left
            </button>
          )}
        </div>
      )}
    </article>
  );
}

function Line({ row: { line, fold, hidden }, onFold }: { row: Row; onFold(fold: string): void }) {
  const label = `Contents of ${line.parts[0]?.[1].trim()}`;
  return (
    <div class={`line tone-${LINE_TONES[line.symbol]}`} style={{ "--depth": line.depth }}>
      {fold !== undefined && <Fold open={!hidden} label={label} onClick={() => onFold(fold)} />}
      <span class="symbol">{line.symbol || " "} </span>
      {line.parts.map(([kind, text], i) => (
        <span key={i} class={`tok-${kind === "keyword" ? "number" : kind}`}>
          {text}
        </span>
      ))}
      {hidden > 0 && <span class="badge">{count(hidden, "line")}</span>}
    </div>
  );
}

function Fold({ open, label, onClick }: { open: boolean; label: string; onClick(): void }) {
  return (
    <button type="button" class="fold" aria-expanded={open} aria-label={label} onClick={onClick}>
      <Chevron open={open} />
    </button>
  );
}
