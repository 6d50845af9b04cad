// The icons, and the buttons that show only one.

const PATHS = {
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  close: "m4.5 4.5 7 7m0-7-7 7",
  sidebar: "M2.5 3h11v10h-11zM6.5 3v10",
  pencil: "m3 13 .6-3L11 2.6 13.4 5 6 12.4zM9.5 4l2.5 2.5",
  bin: "M3 4.5h10M6.2 4.5v-2h3.6v2M4.3 4.5l.6 9h6.2l.6-9",
  fit: "M2.5 6V2.5H6m4 0h3.5V6m0 4v3.5H10m-4 0H2.5V10",
  theme: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zm0 0v11m1.5-10.5v10m1.5-9v8m1.3-6.5v5",
  error: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM6 6l4 4m0-4-4 4",
  warning: "M8 2.2 14.3 13.3H1.7zM8 6.5v3m0 1.8v.1",
  advice: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zm0 5.5V11m0-5.8v.1",
  back: "M10 3.5 5.5 8l4.5 4.5",
  forward: "M6 3.5 10.5 8 6 12.5",
  code: "M5 4.5 1.8 8 5 11.5m6-7L14.2 8 11 11.5M9 3 7 13",
  check: "m3.5 8.5 3 3 6-7",
};

export type IconName = keyof typeof PATHS;

/** Hidden from screen readers, so the text or label beside it must carry the meaning. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface ButtonProps {
  icon: IconName;
  label: string;
  pressed?: boolean;
  onClick(click: MouseEvent): void;
}

/** `label` is both its tooltip and its accessible name. */
export function IconButton({ icon, label, pressed, onClick }: ButtonProps) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} aria-pressed={pressed} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

/** The arrow of something that folds. It is drawn by CSS. */
export function Chevron({ open }: { open: boolean }) {
  return <span class={open ? "chevron open" : "chevron"} />;
}

/** The button that folds and unfolds a row. */
export function Fold({ open, label, onClick }: { open: boolean; label: string; onClick(): void }) {
  return (
    <button type="button" class="fold" aria-expanded={open} aria-label={label} onClick={onClick}>
      <Chevron open={open} />
    </button>
  );
}
