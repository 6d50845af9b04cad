// The bar at the top of every page.

import { DialectSwitch } from "../dialect/DialectSwitch.js";
import { fromInput } from "../files/pick.js";
import { OpenMore } from "../open/OpenMore.js";
import { openFiles } from "../share/open.js";
import { ShareButton } from "../share/ShareButton.js";
import { WorkspacesButton } from "../share/WorkspacesButton.js";
import { formatFiles } from "../store/format.js";
import { useStore } from "../store/index.js";
import { FileButton } from "./FileButton.js";
import { IconButton } from "./Icon.js";
import { AREAS, addressOf, PLAYGROUND } from "./route.js";

/** `area` is that of the page on screen, and undefined in the visitor's own playground. */
export function Header({ area, hasStore }: { area: string | undefined; hasStore: boolean }) {
  return (
    <header class={hasStore ? "masthead" : "masthead for-reading"}>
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
          <a
            key={linkedArea}
            class={`tab to-${linkedArea}`}
            href={addressOf(linkedArea)}
            aria-current={linkedArea === area}
          >
            {name}
          </a>
        ))}
      </nav>
      <div class="work">
        {area === undefined ? (
          <>
            <WorkspacesButton />
            <Openers />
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

function Openers() {
  const store = useStore();
  const open = (files: FileList) => openFiles(store, Promise.resolve(fromInput(files)));
  return (
    <>
      <FileButton
        class="button quiet open-files"
        title="Open files or a zip. You can also drop them on the page."
        onFiles={open}
      >
        Open files
      </FileButton>
      <FileButton class="button quiet open-folder" title="Open a folder as a new workspace" folder onFiles={open}>
        Open folder
      </FileButton>
      <OpenMore />
    </>
  );
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}
