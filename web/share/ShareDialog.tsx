// What Share opens. It is not modal: going back to the work closes it, so it never shows a link to older work.
import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Finding } from "../../wasm/js/scenario/credentials.js";
import { markdownReport } from "../../wasm/js/scenario/export/markdown.js";
import { embedSnippets } from "../embed/snippets.js";
import { useStore } from "../store/index.js";
import { Icon, IconButton } from "../ui/Icon.js";
import { Prose } from "../ui/Prose.js";
import { count, messageOf } from "../words.js";
import { siteUrl } from "./address.js";
import { whenEdited } from "./changes.js";
import { copy } from "./clipboard.js";
import { downloadZip, reportNow, reportOf, type Shared } from "./share.js";
import { useLazyDialog } from "./useLazyDialog.js";

export { share } from "./share.js";

/** The longest message that common chat tools take. */
const CHAT_LENGTH = 2000;
const FINDINGS_SHOWN = 4;

interface Props {
  shared: Shared;
  copied: Promise<boolean>;
  onClose(): void;
}

export function ShareDialog({ shared: { scenario, link, refusal, credentials }, copied, onClose }: Props) {
  const store = useStore();
  const dialog = useRef<HTMLDialogElement>(null);
  const status = useSignal("");
  const report = useSignal(useMemo(() => reportNow(store, link), []));
  const snippets = useSignal<{ element: string; iframe: string } | undefined>(undefined);
  const markdown = useMemo(() => markdownReport(report.value), [report.value]);
  const minimiser = useLazyDialog();
  const minimising = useRef(false);

  const hide = () => dialog.current?.hidePopover();
  useLayoutEffect(() => dialog.current?.showPopover(), []);
  useEffect(() => {
    if (link) copied.then((done) => (status.value = done ? "Link copied." : "The link is in the address bar."));
    reportOf(store, link).then((whole) => (report.value = whole));
    embedSnippets(scenario, siteUrl()).then(
      (made) => (snippets.value = made),
      () => undefined,
    );
    return whenEdited(store, hide);
  }, []);

  const minimise = () => {
    minimising.current = true;
    hide();
    minimiser.open(async () => {
      const { MinimiseDialog } = await import("./MinimiseDialog.js");
      return <MinimiseDialog onClose={onClose} />;
    });
  };
  const say = (text: string) => (status.value = text);
  const otherBranches = store.timeline.branches.value.length > 1 ? " Other branches stay here." : "";
  return (
    <>
      <dialog
        ref={dialog}
        popover="auto"
        class="wide share"
        aria-label="Share"
        onToggle={({ newState }) => newState === "closed" && !minimising.current && onClose()}
      >
        <div class="share-title">
          <h2>Share</h2>
          <p role="status">{status.value}</p>
          <IconButton icon="close" label="Close" onClick={hide} />
        </div>
        {credentials.length > 0 && <Warning findings={credentials} />}
        {link ? (
          <>
            <Copyable label="Link" text={link} onCopy={say} first />
            <p>
              {count(link.length, "character")}
              {link.length > CHAT_LENGTH && ", which is more than some chat tools take"}. The link itself holds the
              files and every step, so nothing is uploaded.{otherBranches}
            </p>
          </>
        ) : (
          <p class="refusal" role="alert">
            {refusal} Download the zip, or minimise first.
          </p>
        )}
        <h3>Report a bug</h3>
        <Copyable label="Markdown" text={markdown} rows={3} onCopy={say} />
        <div class="share-actions">
          <button
            type="button"
            class="button"
            title="The files, and a script that replays the steps on real OpenTofu"
            onClick={() => downloadZip(store, report.value).catch((error) => say(`No zip: ${messageOf(error)}.`))}
          >
            Download zip
          </button>
          <button type="button" class="button" title="Cut out all that the bug does not need" onClick={minimise}>
            Minimise…
          </button>
        </div>
        {link && (
          <>
            <h3>Embed in a page</h3>
            <Copyable label="Element" text={snippets.value?.element ?? ""} rows={3} onCopy={say} />
            <Copyable label="Iframe" text={snippets.value?.iframe ?? ""} onCopy={say} />
          </>
        )}
      </dialog>
      {minimiser.shown}
    </>
  );
}

function Warning({ findings }: { findings: Finding[] }) {
  const more = findings.length - FINDINGS_SHOWN;
  return (
    <div class="share-warning" role="alert">
      <Icon name="warning" />
      <div>
        <strong>This looks as if it holds credentials.</strong> Anyone who gets the link or an export can read them.
        <ul>
          {findings.slice(0, FINDINGS_SHOWN).map(({ what, where }) => (
            <li key={what + where}>
              <Prose text={`${what} in ${where}`} />
            </li>
          ))}
          {more > 0 && <li>and more</li>}
        </ul>
      </div>
    </div>
  );
}

interface CopyableProps {
  label: string;
  text: string;
  rows?: number;
  /** It takes the focus when the dialog opens. */
  first?: boolean;
  onCopy(status: string): void;
}

function Copyable({ label, text, rows = 1, first, onCopy }: CopyableProps) {
  const field = useRef<HTMLTextAreaElement>(null);
  const press = async () => {
    if (await copy(Promise.resolve(text))) return onCopy(`${label} copied.`);
    field.current?.select();
    onCopy("The browser would not copy it. It is selected for you.");
  };
  return (
    <div class="copyable">
      <label class="labelled">
        {label}
        <textarea
          ref={field}
          class="field"
          readOnly
          rows={rows}
          wrap="off"
          value={text}
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
      </label>
      <button
        type="button"
        class={first ? "button primary" : "button"}
        aria-label={`Copy ${label}`}
        autofocus={first}
        onClick={press}
      >
        Copy
      </button>
    </div>
  );
}
