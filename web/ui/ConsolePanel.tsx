// The Console tab: the transcript, the prompt, and the choice of module instance.

import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { askNow } from "../inspect/ask.js";
import { useStore } from "../store/index.js";
import { LongText } from "./LongText.js";
import { VERBATIM } from "./ModalForm.js";
import { once } from "./once.js";
import { onDemand } from "./onDemand.js";
import { Problem } from "./Problems.js";
import type { PanelProps } from "./panels.js";
import { TestResults } from "./TestResults.js";
import { usePlanned } from "./usePlanned.js";

const Consent = onDemand(async () => (await import("../open/Consent.js")).Consent);

const PATHS_SHOWN = 8;
const SUGGESTIONS = [
  'cidrsubnet("10.0.0.0/16", 8, 3)',
  '[for s in ["a", "b"] : upper(s)]',
  'true ? 8080 : "auto"',
  "help",
];

/** Keeps the latest answer in view. */
export function ConsolePanel({ visible }: PanelProps) {
  const { console } = useStore();
  const transcript = console.transcript.value;
  const log = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (visible && transcript.length) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [visible, transcript]);
  return (
    <>
      <div ref={log} class="scroller transcript" role="log" aria-label="Answers">
        {!transcript.length && (
          <div class="empty">
            <strong>Evaluate an expression, or run a command</strong>
            <p>An expression can use a module's variables, locals and planned resources. Try one:</p>
            {SUGGESTIONS.map((input) => (
              <button key={input} type="button" class="link mono" onClick={once(() => console.submit(input))}>
                {input}
              </button>
            ))}
          </div>
        )}
        {transcript.map(({ id, input, module, text, diagnostics, tests, conclusion, wrote, awaiting }) => (
          <div key={id} class="exchange">
            {module && <span class="badge asked-in">in {module}</span>}
            <pre class="asked">{input}</pre>
            {tests?.length ? (
              <TestResults tests={tests} text={text} conclusion={conclusion} />
            ) : (
              text !== null && (
                <pre class="answer">
                  <LongText text={text} />
                </pre>
              )
            )}
            {diagnostics.map((diagnostic, i) => (
              <Problem key={i} diagnostic={diagnostic} />
            ))}
            {awaiting && <Consent args={awaiting} input={input} />}
            {wrote?.length ? <Wrote paths={wrote} /> : null}
          </div>
        ))}
      </div>
      <div class="prompt">
        <Prompt />
        <Scope visible={visible} />
        {transcript.length > 0 && (
          <button type="button" class="button quiet" onClick={() => console.clear()}>
            Clear
          </button>
        )}
      </div>
    </>
  );
}

/** Offered only where there is more than the root module. */
function Scope({ visible }: PanelProps) {
  const store = useStore();
  const planned = usePlanned(visible);
  const modules = useSignal<string[]>([]);
  useEffect(() => {
    if (!planned) modules.value = [];
    else askNow(store, "inspect.scopes", null).then((found) => found && (modules.value = found));
  }, [store, planned, modules]);
  const chosen = store.console.module;
  // An edit may take the chosen instance away for a moment, which must not move later questions to the root.
  const offered =
    !chosen.value || modules.value.includes(chosen.value) ? modules.value : [chosen.value, ...modules.value];
  if (!offered.length) return null;
  return (
    <select
      class="field scope"
      aria-label="Scope"
      title="The module instance that expressions are evaluated in"
      value={chosen.value}
      onChange={({ currentTarget }) => (chosen.value = currentTarget.value)}
    >
      <option value="">root module</option>
      {offered.map((address) => (
        <option key={address} value={address}>
          {address}
        </option>
      ))}
    </select>
  );
}

function Wrote({ paths }: { paths: string[] }) {
  const { showFile } = useStore();
  return (
    <p class="wrote">
      Changed
      {paths.slice(0, PATHS_SHOWN).map((path) => (
        <button key={path} type="button" class="link place" onClick={() => showFile(path)}>
          {path}
        </button>
      ))}
      {paths.length > PATHS_SHOWN && `and ${paths.length - PATHS_SHOWN} more`}
    </p>
  );
}

function Prompt() {
  const { console } = useStore();
  const text = useSignal("");
  /** How far back in the history the prompt is, and what was typed before going there. */
  const recall = useRef({ back: 0, draft: "" }).current;

  const step = (by: number) => {
    const back = Math.min(console.history.length, Math.max(0, recall.back + by));
    if (recall.back === 0) recall.draft = text.value;
    recall.back = back;
    text.value = back ? (console.history.at(-back) ?? "") : recall.draft;
  };
  const submit = async () => {
    const input = text.value;
    text.value = "";
    recall.back = 0;
    // Whatever was typed while the engine looked is the start of the next line.
    if (input.trim() && !(await console.submit(input))) text.value = `${input}\n${text.value}`;
  };

  return (
    <textarea
      aria-label="Expression"
      placeholder="An expression or a command"
      rows={Math.min(8, text.value.split("\n").length)}
      value={text.value}
      {...VERBATIM}
      onInput={({ currentTarget }) => {
        text.value = currentTarget.value;
      }}
      onKeyDown={(event) => {
        if (event.isComposing || event.shiftKey) return;
        const { value, selectionStart } = event.currentTarget;
        if (event.key === "Enter") submit();
        else if (event.key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n")) step(1);
        else if (event.key === "ArrowDown" && !value.slice(selectionStart).includes("\n")) step(-1);
        else return;
        event.preventDefault();
      }}
    />
  );
}
