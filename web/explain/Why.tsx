// The answer to a Why?: its chains, whose ranges light up in the editor. It follows the text while it is open.

import { useEffect, useRef } from "preact/hooks";
import { fileKind } from "../../wasm/js/file-kind.js";
import type { Chain } from "../../wasm/js/generated/types.js";
import type { Cause, Range } from "../../wasm/js/types.js";
import { useStore } from "../store/index.js";
import type { Planned } from "../store/planner.js";
import { Prose } from "../ui/Prose.js";
import { useAnswer } from "./useAnswer.js";

interface Props {
  planned: Planned;
  /** The entry's position, a line's path, and whether that line shows only the old value. */
  question: [entry: number, path: string | null, prior: boolean];
  label: string;
  onClose(): void;
}

/** Renders nothing until the engine's first answer. */
export function Why({ planned, question, label, onClose }: Props) {
  const { editor, workspace } = useStore();
  const chains = useAnswer(planned, "explain.why", question);
  const element = useRef<HTMLElement>(null);
  const lightAll = () => editor.light(rangesOf(chains ?? []));
  const file = workspace.active.value;
  const hasAnswer = chains !== undefined;
  // Another file has other ranges to light.
  useEffect(() => {
    // If pointing at a link has opened this file, only that link's range stays highlighted.
    if (!element.current?.querySelector("li:hover, li:focus-within")) editor.light(rangesOf(chains ?? []));
  }, [editor, chains, file]);
  useEffect(() => () => editor.light([]), [editor]);
  useEffect(() => {
    if (hasAnswer) element.current?.scrollIntoView({ block: "nearest" });
  }, [hasAnswer]);
  if (!hasAnswer) return null;
  return (
    <section ref={element} class="why" aria-label={label} onKeyDown={({ key }) => key === "Escape" && onClose()}>
      {chains?.map(({ links }, i) => (
        <ol key={i}>
          {links.map((link, j) => (
            <Link key={j} link={link} onLeave={lightAll} />
          ))}
        </ol>
      ))}
      {!chains?.length && <p>There is nothing to explain here.</p>}
    </section>
  );
}

function Link({ link: { message, range }, onLeave }: { link: Cause; onLeave(): void }) {
  const { editor, reveal } = useStore();
  if (!range) {
    return (
      <li>
        <Prose text={message} />
      </li>
    );
  }
  // The state file holds secrets in the clear, so it takes a click to open it.
  const light = () => editor.light([range], { show: fileKind(range.filename) !== "state" });
  return (
    <li>
      <button
        type="button"
        onClick={() => reveal(range)}
        onPointerEnter={light}
        onFocus={light}
        onPointerLeave={onLeave}
        onBlur={onLeave}
      >
        <Prose text={message} />{" "}
        <span class="link place">
          {range.filename}:{range.start.line}
        </span>
      </button>
    </li>
  );
}

function rangesOf(chains: readonly Chain[]): Range[] {
  const all = chains.flatMap(({ links }) => links.flatMap(({ range }) => range ?? []));
  return [...new Map(all.map((range) => [`${range.filename} ${range.start.byte} ${range.end.byte}`, range])).values()];
}
