// One resource or output of the plan: a heading that leads to its source, its diff, and Why? wherever there is a why.
import { useSignal } from "@preact/signals";
import { type ComponentChildren, Fragment } from "preact";
import { useRef } from "preact/hooks";
import type { DiffLine, PlanEntry } from "../../wasm/js/generated/types.js";
import { useStore } from "../store/index.js";
import type { Planned } from "../store/planner.js";
import { Fold } from "../ui/Icon.js";
import { onDemand } from "../ui/onDemand.js";
import { Prose } from "../ui/Prose.js";
import { count } from "../words.js";
import { ACTIONS } from "./actions.js";
import { arrange } from "./arrange.js";
import { isAtCursor } from "./cursor.js";
import { type Row, visibleRows } from "./rows.js";
import { useReuse } from "./useReuse.js";
import type { PlanView } from "./view.js";

const Why = onDemand(async () => (await import("../explain/Why.js")).Why);

const ROWS_AT_FIRST = 200;
const MORE_ROWS = 2000;

const TRUST: Record<NonNullable<PlanEntry["trust"]>, [label: string, meaning: string]> = {
  checked: ["tested mock", "Planpad's pretend version of this type is tested against the real provider."],
  measured: [
    "close mock",
    "Its defaults and replacement rules come from the real provider, but it has no test of its own.",
  ],
  inherited: ["inherited", "Its defaults and replacement rules were measured on a later major version."],
  documented: ["declared", "It is declared from the provider's documentation or source. No real provider was asked."],
  declared: ["declared", "This type does what your .mock.hcl file says. No real provider was asked."],
  "schema-only": ["schema only", "Only this type's schema is known. Defaults and replacements may differ for real."],
  "no-schema": ["no schema", "Planpad does not know this type. Its arguments are taken as written, unchecked."],
};

const LINE_TONES = { "": "none", "+": "add", "-": "destroy", "~": "change" };

interface Props {
  id: string;
  /** Undefined for a real plan, about which nothing can be asked. */
  planned: Planned | undefined;
  /** In `planned.entries`. */
  position: number;
  entry: PlanEntry;
  lines: DiffLine[];
  view: PlanView;
}

/** A long diff starts with only its first rows, and a button shows more. */
export function Entry({ id, planned, position, entry, lines, view }: Props) {
  const { folds, allFolded, asked, atCursor, showStages } = view;
  const { kind, action, address, headline, notes, range, trust, doubt, docs, inherits } = entry;
  const { editor, reveal } = useStore();
  const limit = useSignal(ROWS_AT_FIRST);
  const opener = useRef<HTMLElement>(null);
  const reused = useReuse();
  const toggle = (fold: string) => {
    const next = new Set(folds.value);
    if (!next.delete(fold)) next.add(fold);
    folds.value = next;
  };
  const close = () => {
    asked.value = undefined;
    opener.current?.focus();
  };
  /** A button, and the answer that it has opened. */
  const why = (path: string | null, prior = false): [button?: ComponentChildren, answer?: ComponentChildren] => {
    if (!planned) return [];
    const key = JSON.stringify([id, path, prior]);
    const subject = address + (path ?? "");
    const isOpen = asked.value === key;
    return [
      <button
        key="button"
        type="button"
        class="link ask"
        title={`Explain ${subject}`}
        aria-expanded={isOpen}
        onClick={({ currentTarget }) => {
          opener.current = currentTarget;
          asked.value = isOpen ? undefined : key;
        }}
        onKeyDown={(event) => event.key === "Escape" && isOpen && close()}
      >
        Why?
      </button>,
      isOpen && <Why planned={planned} question={[position, path, prior]} label={`Why ${subject}`} onClose={close} />,
    ];
  };
  // While a Why? is open, it decides what is highlighted in the editor.
  const light = (on: boolean) => !asked.peek() && range && editor.light(on ? [range] : []);

  const open = folds.value.has(id) === allFolded.value;
  // The symbol says what happens to it, unless it is only moved, imported or blocked.
  const isBrief = allFolded.value && !open && action !== "no-op" && action !== "blocked";
  const rows = open ? visibleRows(arrange(lines, entry), (fold) => folds.value.has(id + fold)) : [];
  const { symbol, tone } = ACTIONS[action];
  const [button, answer] = kind === "output" && action === "create" ? [] : why(null);
  const [inheritsButton, inheritsAnswer] = inherits ? why(".create_before_destroy") : [];
  const title = (
    <>
      <span class="symbol">{symbol}</span> <span class="address">{address}</span>{" "}
      <span class="headline">
        <Prose text={headline} />
      </span>
    </>
  );
  return (
    <article
      class={`entry tone-${tone}${isBrief ? " brief" : ""}`}
      aria-label={address}
      aria-current={isAtCursor(entry, atCursor?.value) || undefined}
    >
      <header onPointerEnter={() => light(true)} onPointerLeave={() => light(false)}>
        {(lines.length > 0 || !open) && <Fold open={open} label={`Details of ${address}`} onClick={() => toggle(id)} />}
        {range ? (
          <button
            type="button"
            class="title"
            title={`Go to ${range.filename}:${range.start.line}`}
            onClick={() => reveal(range)}
            onFocus={() => light(true)}
            onBlur={() => light(false)}
          >
            {title}
          </button>
        ) : (
          <p class="title">{title}</p>
        )}
        <span class="aside">
          <span class="asks">
            {button}
            {showStages && kind === "resource" && action !== "blocked" && (
              <button
                type="button"
                class="link ask"
                title={`How ${address} was planned`}
                onClick={() => showStages(address)}
              >
                Show steps
              </button>
            )}
            {docs && (
              <a
                class="link ask"
                href={docs}
                target="_blank"
                rel="noreferrer"
                title="The provider's page for this type"
              >
                Docs
              </a>
            )}
          </span>
          {trust && (
            <span class={`badge trust-${trust}`} title={TRUST[trust][1]}>
              {TRUST[trust][0]}
            </span>
          )}
        </span>
      </header>
      {answer}
      {notes.map((note, i) => (
        <p key={i} class="remark">
          <Prose text={note} />
        </p>
      ))}
      {doubt && (
        <p class="remark doubt">
          <strong>Not sure:</strong> <Prose text={doubt} />
        </p>
      )}
      {inherits && (
        <p class="remark">
          inherits <code>create_before_destroy</code>
          {inheritsButton}
        </p>
      )}
      {inheritsAnswer}
      {rows.length > 0 && (
        <div class="diff">
          {rows.slice(0, limit.value).map((row, i) => {
            const { path, symbol } = row.line;
            const key = path === undefined ? i : symbol + path;
            const draw = () => {
              const [button, answer] = path === undefined ? [] : why(path, symbol === "-");
              return (
                <Fragment key={key}>
                  <Line row={row} onFold={(fold) => toggle(id + fold)}>
                    {button}
                  </Line>
                  {answer}
                </Fragment>
              );
            };
            // An open answer depends on the whole plan.
            return asked.value === undefined ? reused(JSON.stringify([i, row]), draw) : draw();
          })}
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

interface LineProps {
  row: Row;
  onFold(fold: string): void;
  children: ComponentChildren;
}

function Line({ row: { line, fold, hidden }, onFold, children }: LineProps) {
  const [first, text = ""] = line.parts[0] ?? [];
  if (first === "unseen") {
    return (
      <p class="subtle">
        <strong>Easy to miss:</strong> <Prose text={text} />
      </p>
    );
  }
  return (
    <div class={`line tone-${LINE_TONES[line.symbol]}`} style={{ "--depth": line.depth }}>
      {fold !== undefined && (
        <Fold
          open={!hidden}
          label={line.gathers ? `Unknown attributes: ${text}` : `Contents of ${text.trim()}`}
          onClick={() => onFold(fold)}
        />
      )}
      <span class="symbol">{line.symbol || " "} </span>
      {line.parts.map(([kind, text], i) => (
        <span key={i} class={`tok-${kind === "keyword" ? "number" : kind}`}>
          {text}
        </span>
      ))}
      {hidden > 0 && <span class="badge">{count(hidden, line.gathers ? "attribute" : "line")}</span>}
      {children}
    </div>
  );
}
