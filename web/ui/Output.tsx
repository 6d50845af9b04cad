// The right half: a tab and a panel for each entry of PANELS.
import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { useStore } from "../store/index.js";
import { PANELS } from "./panels.js";

/** On a narrow screen the code is one more tab. */
const narrowScreen = matchMedia("(max-width: 760px)");
/** Whether the window is too narrow for the code and the output side by side. */
export const narrow = signal(narrowScreen.matches);
narrowScreen.addEventListener("change", () => {
  narrow.value = narrowScreen.matches;
});

/** `children` stand between the tabs and the panel. With `codeStays`, the code is never one of the tabs. */
export function Output({ children, codeStays }: { children: ComponentChildren; codeStays?: boolean }) {
  const { layout } = useStore();
  const opened = useRef(new Set<string>()).current;
  const hasCodeTab = narrow.value && !codeStays;
  const names = [...(hasCodeTab ? ["Code"] : []), ...Object.keys(PANELS)];
  // A link or saved work can name a panel that this release does not have.
  const panel = Object.hasOwn(PANELS, layout.panel.value) ? layout.panel.value : "Plan";
  const selected = hasCodeTab && layout.codeInFront.value ? "Code" : panel;
  opened.add(selected);

  const select = (name: string) => {
    layout.codeInFront.value = name === "Code";
    if (name !== "Code") layout.panel.value = name;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const at = names.indexOf(selected);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % names.length, Home: 0, End: -1 }[event.key];
    const name = to === undefined ? undefined : names.at(to);
    if (!name) return;
    event.preventDefault();
    select(name);
    (event.currentTarget as HTMLElement).querySelector<HTMLElement>(`#tab-${name}`)?.focus();
  };

  return (
    <>
      <div class="bar output-tabs" role="tablist" aria-label="Output" onKeyDown={onKeyDown}>
        {names.map((name) => (
          <button
            key={name}
            type="button"
            class="tab"
            role="tab"
            id={`tab-${name}`}
            aria-controls={`panel-${name}`}
            aria-selected={name === selected}
            tabIndex={name === selected ? 0 : -1}
            onClick={() => select(name)}
          >
            {name}
          </button>
        ))}
      </div>
      {children}
      {Object.entries(PANELS).map(([name, Panel]) => (
        <div
          key={name}
          class="panel"
          role="tabpanel"
          id={`panel-${name}`}
          aria-labelledby={`tab-${name}`}
          hidden={name !== selected}
        >
          {opened.has(name) && <Panel visible={name === selected} />}
        </div>
      ))}
    </>
  );
}
