// Shows what a fix would change, and makes it only when asked to.
import { render, type VNode } from "preact";
import type { Fix } from "../../wasm/js/types.js";
import type { Files } from "../files/contents.js";
import { Gradually } from "../ui/Gradually.js";
import { useModal } from "../ui/ModalForm.js";
import { Prose } from "../ui/Prose.js";
import { count } from "../words.js";
import { type FileRows, previewOf } from "./rows.js";

const ROWS_SHOWN = 3000;
const ROWS_IN_A_FRAME = 100;
const SIGNS = { same: " ", removed: "-", added: "+", gap: "⋯" };
const TAGS = { same: "span", removed: "del", added: "ins", gap: "span" } as const;

/** The dialog has a place of its own in `parent`, so that a new analysis does not close it. */
export function openPreview(parent: Node, fix: Fix, files: Files, onAccept: () => void): void {
  const host = parent.appendChild(document.createElement("div"));
  const close = (isAccepted: boolean) => {
    render(null, host);
    host.remove();
    if (isAccepted) onAccept();
  };
  render(<Preview fix={fix} files={files} onClose={close} />, host);
}

function Preview({ fix, files, onClose }: { fix: Fix; files: Files; onClose(isAccepted: boolean): void }) {
  const dialog = useModal();
  const changed = previewOf(fix, files, ROWS_SHOWN);
  return (
    <dialog
      ref={dialog}
      class="fix-preview"
      aria-label={`Preview: ${fix.title.replaceAll("`", "")}`}
      onClose={({ currentTarget }) => onClose(currentTarget.returnValue === "accept")}
    >
      <h2>
        <Prose text={fix.title} />
      </h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section class="fix-files" aria-label="Changes" tabIndex={0}>
        <Gradually items={changed.flatMap(linesOf)} size={ROWS_IN_A_FRAME}>
          {(line) => line}
        </Gradually>
      </section>
      <footer>
        <p>{count(changed.length, "file")}. One undo in the editor takes it all back.</p>
        <button type="button" class="button" onClick={() => dialog.current?.close()}>
          Cancel
        </button>
        <button type="button" class="button primary" autofocus onClick={() => dialog.current?.close("accept")}>
          Make changes
        </button>
      </footer>
    </dialog>
  );
}

/** A file's heading and rows. */
function linesOf({ path, rows, left }: FileRows): VNode[] {
  const lines = rows.map(({ kind, text, line }, i) => {
    const Tag = TAGS[kind];
    return (
      <div key={`${i} ${path}`} class={`fix-row fix-${kind}`}>
        <span aria-hidden="true">{line}</span>
        <span>{SIGNS[kind]}</span>
        <Tag>{text}</Tag>
      </div>
    );
  });
  const rest = left > 0 ? [<p key={`rest ${path}`}>{count(left, "more line")} not shown.</p>] : [];
  return [<h3 key={`name ${path}`}>{path}</h3>, ...lines, ...rest];
}
