// The list of saved workspaces.

import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../ui/Icon.js";
import { useModal } from "../ui/ModalForm.js";
import { once } from "../ui/once.js";
import { count, messageOf } from "../words.js";
import { playground } from "./playground.js";
import { failureText } from "./saved/autosave.js";
import type { Summary } from "./saved/format.js";
import type { Listed } from "./saved/shelf.js";

const PROBLEMS = { newer: "Saved by a newer version of Planpad", damaged: "Damaged" };

/** Opens and deletes saved work. What cannot be opened is still listed, so that it can be deleted. */
export function WorkspacesDialog({ onClose }: { onClose(): void }) {
  const dialog = useModal();
  const listed = useSignal<Listed[] | undefined>(undefined);
  const refusal = useSignal<string | undefined>(undefined);
  const saver = playground().saver.value;
  const refresh = async () => {
    try {
      await playground().saver.value.settled();
      listed.value = await playground().shelf.list();
    } catch (error) {
      refusal.value = failureText(error);
    }
  };
  useEffect(() => void refresh(), []);

  const close = () => dialog.current?.close();
  const remove = async (id: string) => {
    refusal.value = await playground()
      .remove(id)
      .then(() => undefined, messageOf);
    await refresh();
    dialog.current?.querySelector<HTMLElement>("footer button")?.focus();
  };
  const problem = refusal.value ?? (saver.failure.value ? failureText(saver.failure.value) : undefined);
  const current = saver.ids.find((id) => listed.value?.some((other) => other.id === id));
  return (
    <dialog ref={dialog} class="wide workspaces" aria-label="Saved work" onClose={onClose}>
      <h2>Saved work</h2>
      <ul>
        {listed.value?.map((entry) => (
          <Row
            key={entry.id}
            entry={entry}
            current={entry.id === current}
            onOpen={() => {
              if (entry.id !== current) void playground().openSaved(entry.id);
              close();
            }}
            onDelete={() => remove(entry.id)}
          />
        ))}
      </ul>
      <p class={problem ? "refusal" : undefined} aria-live="polite">
        {problem ??
          `${listed.value?.length === 0 ? "Nothing yet. " : ""}Work is saved as you type, in this browser only.`}
      </p>
      <footer>
        <button type="button" class="button" onClick={close}>
          Close
        </button>
        <button
          type="button"
          class="button primary"
          onClick={() => {
            playground().openNew();
            close();
          }}
        >
          New workspace
        </button>
      </footer>
    </dialog>
  );
}

interface RowProps {
  entry: Listed;
  current: boolean;
  onOpen(): void;
  onDelete(): void;
}

function Row({ entry: { summary, problem }, current, onOpen, onDelete }: RowProps) {
  const asking = useSignal(false);
  const keep = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => keep.current?.focus(), [asking.value]);
  const title = summary?.title ?? PROBLEMS[problem ?? "damaged"];
  return (
    <li aria-current={current}>
      <button type="button" class="workspace" onClick={onOpen}>
        <span class={summary && "mono"}>{title}</span>
        <small>{summary ? describe(summary) : "It cannot be opened, and is left as it is."}</small>
      </button>
      {current && !asking.value && <span class="badge">open</span>}
      {asking.value ? (
        <>
          <button type="button" class="button small danger" onClick={once(onDelete)}>
            Delete for good
          </button>
          <button ref={keep} type="button" class="button small" onClick={once(() => (asking.value = false))}>
            Keep
          </button>
        </>
      ) : (
        <IconButton icon="bin" label={`Delete ${title}`} onClick={once(() => (asking.value = true))} />
      )}
    </li>
  );
}

function describe({ updated, files, steps, fromLink }: Summary): string {
  const time = new Date(updated).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return [time, count(files, "file"), steps && count(steps, "step"), fromLink && "from a link"]
    .filter(Boolean)
    .join(" · ");
}
