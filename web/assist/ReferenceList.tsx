// Every place that names one symbol, under the editor. Arrows move through it, Enter goes there and Escape closes it.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Range } from "../../wasm/js/types.js";
import { Gradually } from "../ui/Gradually.js";
import { IconButton } from "../ui/Icon.js";
import { count } from "../words.js";
import type { Navigation } from "./navigation.js";

const SHOWN = 500;
const IN_A_FRAME = 100;
/** Characters of a line before the name. */
const LEAD = 40;

/** Shows `navigation.found`, or nothing while that is unset. */
export function ReferenceList({ navigation }: { navigation: Navigation }) {
  const found = navigation.found.value;
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => found && list.current?.querySelector("button")?.focus(), [found]);
  if (!found) return null;

  const close = () => {
    navigation.found.value = undefined;
    navigation.asker.store.editor.view.focus();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const row = (event.target as Element).closest("li");
    const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
    if (event.key === "Escape") close();
    else if (next) next.querySelector("button")?.focus();
    else return;
    event.preventDefault();
  };
  const uses = found.places.filter(({ declares }) => !declares).length;
  return (
    <section class="references" aria-label="References" onKeyDown={onKeyDown}>
      <header>
        <span>
          <code>{found.title}</code> has {uses ? count(uses, "reference") : "no references"}
          {found.places.length > SHOWN && `. The first ${SHOWN} places are listed`}
        </span>
        <IconButton icon="close" label="Close references" onClick={close} />
      </header>
      <ul ref={list}>
        <Gradually items={found.places.slice(0, SHOWN)} size={IN_A_FRAME}>
          {({ range, declares }) => (
            <li key={`${range.filename}:${range.start.utf16}`}>
              <button type="button" onClick={() => navigation.visit(range)}>
                <span class="place">
                  {range.filename}:{range.start.line}
                </span>
                <Line text={String(found.files.get(range.filename))} range={range} />
                {declares && <span class="badge">declaration</span>}
              </button>
            </li>
          )}
        </Gradually>
      </ul>
    </section>
  );
}

function Line({ text, range: { start, end } }: { text: string; range: Range }) {
  const before = text.slice(Math.max(0, start.utf16 - LEAD), start.utf16).split("\n");
  return (
    <span class="mono">
      {before.length === 1 && start.utf16 > LEAD && "…"}
      {before.at(-1)?.trimStart()}
      <mark>{text.slice(start.utf16, end.utf16)}</mark>
      {text.slice(end.utf16, end.utf16 + 200).split(/\r?\n/)[0]}
    </span>
  );
}
