// The column beside the playground that holds a lesson or an example. On a narrow screen it either covers the
// playground or folds into a strip above it.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Piece } from "../../wasm/js/course/piece.js";
import { Chevron, Icon } from "../ui/Icon.js";
import { once } from "../ui/once.js";
import { Prose } from "../ui/Prose.js";
import { Heading } from "./Heading.js";
import type { Sandbox } from "./sandbox.js";

interface Props {
  /** Such as `lesson`. */
  noun: string;
  /** The route of a piece, or of the list of them. */
  addressOf(slug?: string): string;
  pieces: readonly Piece[];
  piece: Piece;
  sandbox: Sandbox;
  /** What the strip says. */
  brief: ComponentChildren;
  /** The button that leads from the text to the playground. */
  exit: ComponentChildren;
  onReset?(): void;
  children: ComponentChildren;
}

/** Puts the title, Reset and the links to the neighbouring pieces around `children`. */
export function Guide({ noun, addressOf, pieces, piece, sandbox, brief, exit, onReset, children }: Props) {
  const name = noun.charAt(0).toUpperCase() + noun.slice(1);
  const at = pieces.indexOf(piece);
  const { reading } = sandbox;
  const fold = useRef<HTMLButtonElement>(null);
  const covering = reading.value;
  // Folding hides the button that asked for it, and the focus would be lost with it.
  useLayoutEffect(() => {
    if (!covering) fold.current?.focus();
  }, [covering]);
  const reset = () => {
    sandbox.reset();
    onReset?.();
  };
  const neighbour = (other: Piece | undefined, word: string, icon: "back" | "forward") =>
    other ? (
      <a class="icon-button" href={addressOf(other.slug)} aria-label={`${word} ${noun}`}>
        <Icon name={icon} />
      </a>
    ) : (
      <span class="icon-button" />
    );
  return (
    <aside class="guide" aria-label={name} data-reading={String(reading.value)}>
      <div class="bar">
        {neighbour(pieces[at - 1], "Previous", "back")}
        <a class="position" href={addressOf()} title={`All ${noun}s`}>
          {name} {at + 1} of {pieces.length}
        </a>
        {neighbour(pieces[at + 1], "Next", "forward")}
        <span class="spacer" />
        <button type="button" class="button quiet" title={`Go back to the start of this ${noun}`} onClick={once(reset)}>
          Reset
        </button>
        <button
          ref={fold}
          type="button"
          class="button quiet unfolder"
          aria-expanded={reading.value}
          onClick={() => (reading.value = !reading.value)}
        >
          Read <Chevron open={reading.value} />
        </button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it can scroll, which a keyboard must be able to do. */}
      <section class="brief" aria-label="In short" tabIndex={0}>
        {brief}
      </section>
      <div class="scroller reading">
        <p class="kicker">{piece.group}</p>
        <Heading key={piece.slug}>
          <Prose text={piece.title} />
        </Heading>
        {children}
      </div>
      <div class="exit">{exit}</div>
    </aside>
  );
}
