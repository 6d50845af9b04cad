// The page's side of the layout worker: newest shape only, and no work for a shape that is already placed.
import { signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { startWorker } from "../start-worker.js";
import { Abandoned, TaskWorker } from "../task-worker.js";
import { messageOf } from "../words.js";
import type { Outline } from "./outline.js";
import { type Placement, type Shape, shapeOf } from "./shape.js";

const SECONDS = 30;
/** A layout that has run for this long gives way to a newer shape. */
const PATIENCE_MS = 300;

/** A layouter whose worker ends with the component. */
export function useLayouter(): Layouter {
  const layouter = useMemo(() => new Layouter(), []);
  useEffect(() => () => layouter.stop(), [layouter]);
  return layouter;
}

class Layouter {
  /** The latest outline whose shape has been placed, so the two always belong together. */
  readonly drawn = signal<{ outline: Outline; placement: Placement } | undefined>(undefined);
  readonly failure = signal<string | undefined>(undefined);
  readonly busy = signal(false);

  #worker: TaskWorker | undefined;
  #wanted: { outline: Outline; shape: Shape; key: string } | undefined;
  #placed: { key: string; placement?: Placement; failure?: string } | undefined;
  #placing: { key: string; since: number } | undefined;

  show(outline: Outline): void {
    const shape = shapeOf(outline);
    this.#wanted = { outline, shape, key: JSON.stringify(shape) };
    if (!this.#placing) this.#catchUp();
    else if (this.#placing.key !== this.#wanted.key && performance.now() - this.#placing.since > PATIENCE_MS) {
      this.#worker?.stop(new Abandoned());
    }
  }

  stop(): void {
    this.#wanted = undefined;
    this.#worker?.stop(new Abandoned());
  }

  async #catchUp(): Promise<void> {
    while (this.#wanted && this.#wanted.key !== this.#placed?.key) {
      const { key, shape } = this.#wanted;
      this.busy.value = true;
      this.#placing = { key, since: performance.now() };
      if (!this.#worker?.alive) {
        this.#worker = new TaskWorker(startWorker(new URL("./layout-worker.js", import.meta.url)));
      }
      try {
        this.#placed = { key, placement: (await this.#worker.ask(shape, SECONDS)) as Placement };
      } catch (error) {
        if (!(error instanceof Abandoned)) this.#placed = { key, failure: messageOf(error) };
      }
    }
    this.#placing = undefined;
    const placement = this.#placed?.placement;
    this.drawn.value = placement && this.#wanted && { outline: this.#wanted.outline, placement };
    this.failure.value = this.#placed?.failure;
    this.busy.value = false;
  }
}
