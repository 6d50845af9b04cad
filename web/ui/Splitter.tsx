import type { Signal } from "@preact/signals";

interface Props {
  label: string;
  orientation: "vertical" | "horizontal";
  /** Where it stands in its parent. */
  percent: Signal<number>;
}

const [LEAST, MOST] = [20, 90];
const STEPS: Record<string, number> = { ArrowLeft: -2, ArrowUp: -2, ArrowRight: 2, ArrowDown: 2 };

/** A divider that can be dragged, or moved with the arrow keys. The parent sizes its regions from `percent`. */
export function Splitter({ label, orientation, percent }: Props) {
  const moveTo = (wanted: number) => {
    percent.value = Math.min(MOST, Math.max(LEAST, wanted));
  };
  return (
    <hr
      class={`splitter ${orientation}`}
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuemin={LEAST}
      aria-valuemax={MOST}
      aria-valuenow={Math.round(percent.value)}
      onKeyDown={({ key }) => moveTo(percent.value + (STEPS[key] ?? 0))}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        const box = currentTarget.parentElement?.getBoundingClientRect();
        if (!box || !currentTarget.hasPointerCapture(pointerId)) return;
        moveTo(100 * (orientation === "vertical" ? (clientX - box.x) / box.width : (clientY - box.y) / box.height));
      }}
    />
  );
}
