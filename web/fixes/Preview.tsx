// Shows what a fix would change, and makes it only when asked to.
import { render } from "preact";
import type { Fix } from "../../wasm/js/types.js";
import type { Files } from "../files/contents.js";
import { useModal } from "../ui/ModalForm.js";
import { Prose } from "../ui/Prose.js";
import { count } from "../words.js";
import { previewOf, type Row } from "./rows.js";

const ROWS_SHOWN = 3000;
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
  const changed = previewOf(fix, files);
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
        {changed.map(({ path, rows }) => (
          <FileChanges key={path} path={path} rows={rows} />
        ))}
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

function FileChanges({ path, rows }: { path: string; rows: Row[] }) {
  return (
    <>
      <h3>{path}</h3>
      {rows.slice(0, ROWS_SHOWN).map(({ kind, text, line }, i) => {
        const Tag = TAGS[kind];
        return (
          <div key={i} class={`fix-row fix-${kind}`}>
            <span aria-hidden="true">{line}</span>
            <span>{SIGNS[kind]}</span>
            <Tag>{text}</Tag>
          </div>
        );
      })}
      {rows.length > ROWS_SHOWN && <p>{count(rows.length - ROWS_SHOWN, "more line")} not shown.</p>}
    </>
  );
}
