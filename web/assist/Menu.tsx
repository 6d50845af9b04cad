// The editor's commands as a menu, for those who do not know the keys or have none.
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Editor } from "../editor/editor.js";
import { Icon } from "../ui/Icon.js";
import { type Command, KEYS, keyOf } from "./commands.js";

/** A read-only editor is not offered the commands that edit. */
export function Menu({ editor, commands }: { editor: Editor; commands: Record<Command, () => unknown> }) {
  const open = useSignal(false);
  const root = useRef<HTMLDivElement>(null);
  const isOpen = open.value;
  useLayoutEffect(() => {
    if (isOpen) root.current?.querySelector<HTMLElement>("[role=menuitem]")?.focus();
  }, [isOpen]);

  const run = (command?: Command) => {
    open.value = false;
    editor.view.focus();
    if (command) commands[command]();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const item = event.target as HTMLElement;
    const next = {
      ArrowDown: item.nextElementSibling ?? item.parentElement?.firstElementChild,
      ArrowUp: item.previousElementSibling ?? item.parentElement?.lastElementChild,
    }[event.key];
    if (event.key === "Escape") run();
    else if (next instanceof HTMLElement) next.focus();
    else return;
    event.preventDefault();
  };
  const offered = (Object.keys(KEYS) as Command[]).filter(
    (command) => !(KEYS[command].edits && editor.view.state.readOnly),
  );
  return (
    <div ref={root} class="assist-menu">
      <button
        type="button"
        class="icon-button"
        aria-label="Code actions"
        title="Code actions"
        aria-haspopup="menu"
        aria-expanded={isOpen}
        // Taking the focus would close the menu, for the click to open it again.
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => {
          if (isOpen) run();
          else open.value = true;
        }}
      >
        <Icon name="code" />
      </button>
      {isOpen && (
        <div
          role="menu"
          aria-label="Code actions"
          onKeyDown={onKeyDown}
          onMouseDown={(event) => event.preventDefault()}
          onFocusOut={({ currentTarget, relatedTarget }) => {
            if (!currentTarget.contains(relatedTarget as Node | null)) open.value = false;
          }}
        >
          {offered.map((command) => (
            <button key={command} type="button" role="menuitem" tabIndex={-1} onClick={() => run(command)}>
              {KEYS[command].title} <kbd>{keyOf(command)}</kbd>
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
