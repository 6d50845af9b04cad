// The line above the playground: the note that a link came with, or else what this site is, until that is dismissed.
import { signal } from "@preact/signals";
import { useStore } from "../store/index.js";
import { IconButton } from "./Icon.js";
import { addressOf } from "./route.js";

const WELCOMED = "planpad/welcomed";

const isWelcomed = signal(orNothing(() => localStorage.getItem(WELCOMED)) === "true");

export function Strip() {
  const { note } = useStore().layout;
  if (note.value) {
    return (
      <aside class="strip" aria-label="Note">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it can scroll, which a keyboard must be able to do. */}
        <p class="note" tabIndex={0}>
          <strong>Note from the sender:</strong> {note.value}
        </p>
        <IconButton icon="close" label="Hide the note" onClick={() => (note.value = "")} />
      </aside>
    );
  }
  if (isWelcomed.value) return null;
  const dismiss = () => {
    isWelcomed.value = true;
    orNothing(() => localStorage.setItem(WELCOMED, "true"));
  };
  return (
    <aside class="strip welcome" aria-label="About Planpad">
      <p>
        Write Terraform or OpenTofu code and see its plan as you type. Apply is pretend: nothing real is made.{" "}
        <a href={addressOf("learn")}>Take the tour</a> or <a href={addressOf("manual")}>read the manual</a>.
      </p>
      <IconButton icon="close" label="Hide this line" onClick={dismiss} />
    </aside>
  );
}

/** Even naming `localStorage` throws where it is blocked. */
function orNothing<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
