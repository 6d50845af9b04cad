// Draws a long list a part in each frame, so that keys and clicks get their turn in between.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";

interface Props<T> {
  items: readonly T[];
  /** How many are added in one frame. */
  size: number;
  from?: number;
  children(item: T, position: number): ComponentChildren;
}

/** A list of at most `size` items is drawn at once. */
export function Gradually<T>({ items, size, from = 0, children }: Props<T>) {
  const to = from + size;
  return (
    <>
      {items.slice(from, to).map((item, offset) => children(item, from + offset))}
      {to < items.length && (
        <AfterPaint>
          <Gradually items={items} size={size} from={to}>
            {children}
          </Gradually>
        </AfterPaint>
      )}
    </>
  );
}

function AfterPaint({ children }: { children: ComponentChildren }) {
  const isDue = useSignal(false);
  useEffect(() => void (isDue.value = true), [isDue]);
  return isDue.value ? children : null;
}
