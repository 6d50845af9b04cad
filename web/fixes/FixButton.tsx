// Offers a fix: at once for a small slip, and behind a preview where it reshapes the configuration.

import type { Fix } from "../../wasm/js/types.js";
import type { Files } from "../files/contents.js";
import { once } from "../ui/once.js";
import { Prose } from "../ui/Prose.js";

interface Props {
  fix: Fix;
  /** The files that its edits refer to. Without them there is no preview. */
  files: Files | undefined;
  onFix(fix: Fix): void;
}

/** With `files` it opens a preview. Without them, a press applies the fix. */
export function FixButton({ fix, files, onFix }: Props) {
  async function press(button: HTMLElement) {
    if (!files) return onFix(fix);
    // Taken now, because the button may be in a hover that closes while the preview loads.
    const parent = button.closest(".planpad") ?? document.body;
    const { openPreview } = await import("./Preview.js");
    openPreview(parent, fix, files, () => onFix(fix));
  }
  return (
    <button
      type="button"
      class="button fix"
      aria-haspopup={files && "dialog"}
      onClick={once((event) => press(event.currentTarget))}
    >
      {files ? "Preview" : "Fix"}: <Prose text={fix.title} />
    </button>
  );
}
