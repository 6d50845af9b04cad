// What Share opens. It is not modal: going back to the work closes it, so it never shows a link to older work.
//
// Invariant: the link and the exports on screen are those of the boxes as they are checked. While a new choice is
// being worked out, there are none.
import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { pathsIn } from "../../wasm/js/scenario/review.js";
import type { Snippets } from "../embed/snippets.js";
import { useStore } from "../store/index.js";
import { IconButton } from "../ui/Icon.js";
import { count, messageOf } from "../words.js";
import { siteUrl } from "./address.js";
import { Credentials, HeldBack, Included, Warning } from "./Contents.js";
import { whenEdited } from "./changes.js";
import { chore } from "./chores.js";
import { copy } from "./clipboard.js";
import {
  downloadZip,
  exportNow,
  exportOf,
  isClear,
  needsConsent,
  prepare,
  type Shared,
  showLink,
  toMinimise,
} from "./share.js";
import { useLazyDialog } from "./useLazyDialog.js";

export { isClear, share } from "./share.js";

/** The longest message that common chat tools take. */
const CHAT_LENGTH = 2000;
/** A longer list of what goes in starts folded, so that the link stays in view. */
const PATHS_UNFOLDED = 12;
/** A long text is slow to lay out in a field, above all one of many lines. Copy takes the whole text all the same. */
const SHOWN_LENGTH = 20_000;
const SHOWN_LINK_LENGTH = 200_000;
const FORMS: (keyof Snippets)[] = ["element", "iframe"];
const NOTE_LENGTH = 1000;
const NOTE_PAUSE_MS = 300;

interface Props {
  /** With nothing put back. */
  first: Shared;
  copied: Promise<boolean>;
  onClose(): void;
}

/** Closes itself at the next edit. Each change to the boxes reviews the work again. */
export function ShareDialog({ first, copied, onClose }: Props) {
  const store = useStore();
  const dialog = useRef<HTMLDialogElement>(null);
  const status = useSignal(first.items.length ? "Nothing is copied yet." : "");
  const keep = useSignal<string[]>([]);
  const latest = useSignal({ keep: keep.value, shared: first });
  const hasConsented = useSignal(false);
  const minimiser = useLazyDialog();
  const minimising = useRef(false);
  const { shared } = latest.value;
  const isCurrent = latest.value.keep === keep.value;

  const say = (text: string) => (status.value = text);
  const hide = () => dialog.current?.hidePopover();
  useLayoutEffect(() => dialog.current?.showPopover(), []);
  useEffect(() => {
    if (first.link && !first.items.length && !needsConsent(first)) {
      copied.then((done) => say(done && isClear(first) ? "Link copied." : "The link is in the address bar."));
    }
    return whenEdited(store, hide);
  }, []);

  const choose = async (ids: string[], pause = 0) => {
    keep.value = ids;
    hasConsented.value = false;
    // The address may hold what has just been taken out again.
    showLink(store, undefined);
    say("Making the link…");
    if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
    if (keep.value !== ids) return;
    const next = await prepare(store, first.original, ids);
    if (keep.value !== ids) return;
    latest.value = { keep: ids, shared: next };
    say("This link is not copied yet.");
  };
  const minimise = () => {
    minimising.current = true;
    hide();
    minimiser.open(async () => {
      const { MinimiseDialog } = await import("./MinimiseDialog.js");
      return <MinimiseDialog scenario={toMinimise(store, shared)} onClose={onClose} />;
    });
  };
  // A review that fails after a choice must not pass for one that found nothing.
  const isWaiting = !hasConsented.value && (needsConsent(shared) || (shared !== first && !!shared.unchecked));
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
        <HeldBack items={shared.items} keep={keep.value} onChange={choose} />
        <Included
          scenario={shared.scenario}
          open={(first.items.length > 0 || needsConsent(first)) && pathsIn(first.scenario).length <= PATHS_UNFOLDED}
        />
        <Warning notes={shared.differences}>
          <strong>The receiver gets a different result.</strong> Without what is held back:
        </Warning>
        <Warning notes={shared.unchecked === undefined ? [] : [shared.unchecked]}>
          <strong>This could not be checked for secrets.</strong> Every file and value goes in as it is.
        </Warning>
        <label class="labelled">
          Note for the reader
          <input
            class="field"
            maxLength={NOTE_LENGTH}
            placeholder="What to look at"
            value={store.layout.note.value}
            onInput={({ currentTarget }) => {
              store.layout.note.value = currentTarget.value;
              choose([...keep.value], NOTE_PAUSE_MS);
            }}
          />
        </label>
        <Credentials findings={shared.credentials} />
        {isWaiting ? (
          <button type="button" class="button" onClick={() => (hasConsented.value = true)}>
            Share it unchecked
          </button>
        ) : (
          isCurrent && <Exports key={shared} shared={shared} onStatus={say} onMinimise={minimise} />
        )}
      </dialog>
      {minimiser.shown}
    </>
  );
}

interface ExportsProps {
  shared: Shared;
  onStatus(text: string): void;
  onMinimise(): void;
}

function Exports({ shared, onStatus, onMinimise }: ExportsProps) {
  const { scenario, link, refusal } = shared;
  const store = useStore();
  const first = useMemo(() => exportNow(store, shared), []);
  const exported = useSignal(first);
  const whole = useMemo(() => exportOf(store, shared, first), []);
  const snippets = useMemo(() => (link ? chore("embedSnippets", scenario, siteUrl()) : undefined), []);
  const [element, iframe] = useMemo(() => FORMS.map(async (form) => (await snippets)?.[form] ?? ""), []);
  const markdown = useMemo(() => chore("markdownReport", exported.value.report), [exported.value]);
  useEffect(() => void whole.then((made) => (exported.value = made)), []);

  const onLinkCopy = (status: string) => {
    showLink(store, link);
    onStatus(status);
  };
  const download = async () => {
    try {
      // The store's own plan can take long, or never come.
      await downloadZip(store, shared.retold ? await whole : exported.value);
    } catch (error) {
      onStatus(`No zip: ${messageOf(error)}.`);
    }
  };
  const otherBranches = store.timeline.branches.value.length > 1 ? " Other branches stay here." : "";
  return (
    <>
      {link ? (
        <>
          <Copyable label="Link" text={link} onCopy={onLinkCopy} first />
          <p>
            {count(link.length, "character")}
            {link.length > CHAT_LENGTH && ", which is more than some chat tools take"}. The link itself holds the files
            and every step, so nothing is uploaded.{otherBranches}
          </p>
        </>
      ) : (
        <p class="refusal" role="alert">
          {refusal} Download the zip, or minimise first.
        </p>
      )}
      <h3>Report a bug</h3>
      <Copyable label="Markdown" text={markdown} rows={3} onCopy={onStatus} />
      <div class="share-actions">
        <button
          type="button"
          class="button"
          title="The files, and a script that replays the steps with the real tool"
          onClick={download}
        >
          Download zip
        </button>
        <button type="button" class="button" title="Cut out all that the bug does not need" onClick={onMinimise}>
          Minimise…
        </button>
      </div>
      {link && (
        <>
          <h3>Embed in a page</h3>
          <Copyable label="Element" text={element ?? ""} rows={3} onCopy={onStatus} />
          <Copyable label="Iframe" text={iframe ?? ""} onCopy={onStatus} />
        </>
      )}
    </>
  );
}

interface CopyableProps {
  label: string;
  /** While a new one is being made, the field keeps the old one, and Copy waits. */
  text: string | Promise<string>;
  rows?: number;
  /** It takes the focus when the dialog opens. */
  first?: boolean;
  onCopy(status: string): void;
}

function Copyable({ label, text: coming, rows = 1, first, onCopy }: CopyableProps) {
  const field = useRef<HTMLTextAreaElement>(null);
  const arrived = useSignal("");
  useEffect(() => {
    // The worker answers in order, so an older text cannot arrive after a newer one.
    Promise.resolve(coming).then(
      (made) => (arrived.value = made),
      (error) => onCopy(`No ${label}: ${messageOf(error)}`),
    );
  }, [coming]);
  const text = typeof coming === "string" ? coming : arrived.value;
  const isWhole = useSignal(false);
  const isCut = !isWhole.value && text.length > (first ? SHOWN_LINK_LENGTH : SHOWN_LENGTH);
  const press = async () => {
    if (await copy(Promise.resolve(coming))) return onCopy(`${label} copied.`);
    isWhole.value = true;
    if (field.current) field.current.value = text;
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
          value={isCut ? `${count(text.length, "character")}, too long to show. Copy takes all of it.` : text}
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
