// The bar at the top of every page.

import { useRef } from "preact/hooks";
import { DialectSwitch } from "../dialect/DialectSwitch.js";
import { fromInput } from "../files/pick.js";
import { openFiles } from "../share/open.js";
import { ShareButton } from "../share/ShareButton.js";
import { WorkspacesButton } from "../share/WorkspacesButton.js";
import { formatFiles } from "../store/format.js";
import { useStore } from "../store/index.js";
import { IconButton } from "./Icon.js";
import { AREAS, addressOf, PLAYGROUND } from "./route.js";

/** `area` is that of the page on screen, and undefined in the visitor's own playground. */
export function Header({ area, hasStore }: { area: string | undefined; hasStore: boolean }) {
  return (
    <header class="masthead">
      {hasStore && <SkipToEditor />}
      <div class="brand">
        <h1>
          <a href={PLAYGROUND}>
            <img src="./icon.svg" alt="" width={22} height={22} />
            Planpad
          </a>
        </h1>
        <DialectSwitch />
      </div>
      <nav aria-label="Planpad">
        {AREAS.map(([linkedArea, name]) => (
          <a key={linkedArea} class="tab" href={addressOf(linkedArea)} aria-current={linkedArea === area}>
            {name}
          </a>
        ))}
      </nav>
      <div class="work">
        {area === undefined ? (
          <>
            <WorkspacesButton />
            <Picker what="files" hint="Open files or a zip. You can also drop them on the page." />
            <Picker what="folder" hint="Open a folder as a new workspace" />
          </>
        ) : (
          <a class="button quiet" href={PLAYGROUND} title="Your own work, as you left it">
            Back to playground
          </a>
        )}
      </div>
      <div class="tools">
        {hasStore && <Format />}
        {hasStore && <ShareButton />}
        <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
      </div>
    </header>
  );
}

function SkipToEditor() {
  const store = useStore();
  const skip = () => {
    store.layout.codeInFront.value = true;
    requestAnimationFrame(() => store.editor.view.focus());
  };
  return (
    <button type="button" class="button skip" onClick={skip}>
      Skip to the code
    </button>
  );
}

function Format() {
  const store = useStore();
  return (
    <button type="button" class="button" title="Format every file" onClick={() => formatFiles(store)}>
      Format
    </button>
  );
}

function Picker({ what, hint }: { what: "files" | "folder"; hint: string }) {
  const store = useStore();
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" class={`button quiet open-${what}`} title={hint} onClick={() => input.current?.click()}>
        Open {what}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        {...(what === "folder" ? { webkitdirectory: true } : {})}
        onChange={({ currentTarget }) => {
          if (currentTarget.files?.length) openFiles(store, Promise.resolve(fromInput(currentTarget.files)));
          // Otherwise picking the same file again would not count as a change.
          currentTarget.value = "";
        }}
      />
    </>
  );
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}
