import { useRef } from "preact/hooks";
import { fromInput } from "../files/pick.js";
import { ShareButton } from "../share/ShareButton.js";
import { formatFiles } from "../store/format.js";
import { useStore } from "../store/index.js";
import { openFiles } from "../store/open.js";
import { IconButton } from "./Icon.js";

const ABOUT =
  "Planpad is a separate engine that follows OpenTofu 1.11. Providers are mocks, and nothing you type leaves this browser.";

export function Header() {
  const store = useStore();
  return (
    <header class="masthead">
      <h1>
        <img src="./icon.svg" alt="" width={22} height={22} />
        Planpad
      </h1>
      <p title={ABOUT}>
        Follows OpenTofu 1.11<span class="roomy"> · mock providers · runs in your browser</span>
      </p>
      <Picker what="files" hint="Open files or a zip. You can also drop them on the page." />
      <Picker what="folder" hint="Replace the workspace with a folder" />
      <button type="button" class="button" title="Format every file" onClick={() => formatFiles(store)}>
        Format
      </button>
      <ShareButton />
      <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
    </header>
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
