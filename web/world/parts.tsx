// What the State and Cloud tabs are both made of.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useStore } from "../store/index.js";
import { Fold } from "../ui/Icon.js";
import { once } from "../ui/once.js";

const PAGE = 100;

interface RowProps {
  name: string;
  /** Badges and remarks after the name. */
  marks?: ComponentChildren;
  actions?: ComponentChildren;
  /** Shown while the row is unfolded. */
  details?: string;
  startsOpen?: boolean;
}

/** One object or output. It can fold only if it has `details`. */
export function Row({ name, marks, actions, details, startsOpen = false }: RowProps) {
  const toggled = useSignal<boolean | undefined>(undefined);
  const open = toggled.value ?? startsOpen;
  return (
    <article class="row" aria-label={name}>
      <header>
        {details !== undefined && (
          <Fold open={open} label={`Details of ${name}`} onClick={() => (toggled.value = !open)} />
        )}
        <p>
          <span class="address">{name}</span> {marks}
        </p>
        {actions}
      </header>
      {open && details !== undefined && <pre>{details}</pre>}
    </article>
  );
}

interface ActionProps {
  name: string;
  hint?: string;
  onClick(click: MouseEvent): void;
}

/** An action that changes the work. A double click does it once, and a read-only embed does not offer it. */
export function Change({ onClick, ...rest }: ActionProps) {
  const { workspace } = useStore();
  return workspace.readOnly ? null : <Action {...rest} onClick={once(onClick)} />;
}

/** A button in a row. One that changes the work should be a `Change`. */
export function Action({ name, hint, onClick }: ActionProps) {
  return (
    <button type="button" class="link" title={hint} onClick={onClick}>
      {name}
    </button>
  );
}

/** Renders a long list a page at a time. */
export function Paged<T>({ items, children }: { items: readonly T[]; children(item: T): ComponentChildren }) {
  const shown = useSignal(PAGE);
  const hidden = items.length - shown.value;
  return (
    <>
      {items.slice(0, shown.value).map((item) => children(item))}
      {hidden > 0 && (
        <button type="button" class="link aside" onClick={() => (shown.value += PAGE)}>
          Show {Math.min(hidden, PAGE)} more of {hidden}
        </button>
      )}
    </>
  );
}

/** Opens a file that has no tab of its own, if it exists. */
export function FileLink({ path }: { path: string | null }) {
  const { workspace, showFile } = useStore();
  if (path === null || !workspace.paths.value.includes(path)) return null;
  return (
    <button type="button" class="link place" title="Open the file" onClick={() => showFile(path)}>
      {path}
    </button>
  );
}

/** Stands in for a panel whose file is damaged, with a link to that file. */
export function Unreadable({ what, path }: { what: string; path: string | null }) {
  return (
    <div class="empty">
      <strong>The {what} cannot be shown</strong>
      <p>See Problems, below.</p>
      <FileLink path={path} />
    </div>
  );
}
