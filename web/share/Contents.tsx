// The part of the Share dialog that says what goes in and what is held back, and lets the user put each back.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Finding } from "../../wasm/js/scenario/credentials.js";
import { describeItem, type Item, isLeftOut, pathsIn, settingsIn } from "../../wasm/js/scenario/review.js";
import type { Scenario } from "../../wasm/js/scenario/scenario.js";
import { Icon } from "../ui/Icon.js";
import { Prose } from "../ui/Prose.js";
import { count } from "../words.js";

const NOTES_SHOWN = 4;
const ROWS_AT_ONCE = 100;

interface HeldBackProps {
  items: Item[];
  /** The ids that the user has put back. */
  keep: string[];
  onChange(keep: string[]): void;
}

/** The values that have stand-ins and the files that are left out, each with a box that puts it back. */
export function HeldBack({ items, ...rest }: HeldBackProps) {
  if (!items.length) return null;
  return (
    <div class="held-back">
      <p>These stay out of the link and the exports. Check one to put it back.</p>
      <Group title="Replaced by stand-ins" items={items.filter((item) => !isLeftOut(item))} {...rest} />
      <Group title="Left out" items={items.filter(isLeftOut)} {...rest} />
    </div>
  );
}

/** The files and settings that a scenario holds. */
export function Included({ scenario, open }: { scenario: Scenario; open: boolean }) {
  const [paths, settings] = [pathsIn(scenario), settingsIn(scenario)];
  const names = [...paths, ...settings];
  return (
    <details class="included" open={open}>
      <summary>
        What goes in: {count(paths.length, "file")}
        {settings.length > 0 && ` and ${count(settings.length, "value")}`}
      </summary>
      <Rows label="What goes in" entries={names} row={(name) => <code>{name}</code>} />
    </details>
  );
}

/** Text that no mark covers, and that looks like a secret all the same. */
export function Credentials({ findings }: { findings: Finding[] }) {
  return (
    <Warning notes={findings.map(({ what, where }) => `${what} in ${where}`)}>
      <strong>This looks as if it holds credentials.</strong> Anyone who gets the link or an export can read them.
    </Warning>
  );
}

/** `notes` are listed below the warning, and without any there is none. Code stands between backticks. */
export function Warning({ notes, children }: { notes: string[]; children: ComponentChildren }) {
  if (!notes.length) return null;
  return (
    <div class="share-warning" role="alert">
      <Icon name="warning" />
      <div>
        {children}
        <ul>
          {notes.slice(0, NOTES_SHOWN).map((note) => (
            <li key={note}>
              <Prose text={note} />
            </li>
          ))}
          {notes.length > NOTES_SHOWN && <li>and more</li>}
        </ul>
      </div>
    </div>
  );
}

function Group({ title, items, keep, onChange }: HeldBackProps & { title: string }) {
  if (!items.length) return null;
  const row = (item: Item) => {
    const isChosen = keep.includes(item.id);
    const toggle = () => onChange(isChosen ? keep.filter((id) => id !== item.id) : [...keep, item.id]);
    return (
      <label>
        <input type="checkbox" aria-label={`Put back ${item.id}`} checked={isChosen} onChange={toggle} />
        <span>
          <code>{item.id}</code>{" "}
          <small>
            <Prose text={describeItem(item)} />
            {isChosen && <strong> Goes in as it is.</strong>}
            {item.kept && !isChosen && <strong> Shares a value with one that you put back, so that goes in.</strong>}
          </small>
        </span>
      </label>
    );
  };
  return (
    <fieldset>
      <legend>{title}</legend>
      <Rows label={title} entries={items} row={row} />
    </fieldset>
  );
}

function Rows<T>({ label, entries, row }: { label: string; entries: T[]; row(entry: T): ComponentChildren }) {
  const shown = useSignal(ROWS_AT_ONCE);
  const hidden = entries.length - shown.value;
  return (
    <ul aria-label={label}>
      {entries.slice(0, shown.value).map((entry, at) => (
        <li key={at}>{row(entry)}</li>
      ))}
      {hidden > 0 && (
        <li>
          <button type="button" class="button quiet" onClick={() => (shown.value *= 10)}>
            Show more ({hidden.toLocaleString("en")} left)
          </button>
        </li>
      )}
    </ul>
  );
}
