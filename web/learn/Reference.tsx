// The function reference. Its text comes from the engine's own declarations, and so does every result.

import { signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { DIALECTS, releaseOf } from "../../wasm/js/dialect.js";
import type { FunctionDocs } from "../../wasm/js/generated/types.js";
import { parseScenario } from "../../wasm/js/scenario/parse.js";
import { asWritten } from "../../wasm/js/scenario/play.js";
import type { Dialect } from "../../wasm/js/types.js";
import { chooseDialect, preferredDialect } from "../dialect/preference.js";
import { EngineClient } from "../engine/client.js";
import { afterPause } from "../pause.js";
import { Icon } from "../ui/Icon.js";
import { VERBATIM } from "../ui/ModalForm.js";
import { Prose } from "../ui/Prose.js";
import type { Page } from "../ui/pages.js";
import { addressOf } from "../ui/route.js";
import { messageOf } from "../words.js";
import { type Answer, calculate } from "./calculate.js";
import { functionDocs } from "./content/functions.js";
import { entryOfFunction } from "./entries.js";
import { Finder } from "./Finder.js";
import { Heading } from "./Heading.js";
import samplesText from "./samples.scenario";

const PAUSE_MS = 60;

const samples = Object.fromEntries(asWritten(parseScenario(samplesText)).files);
const functions = signal<FunctionDocs[] | undefined>(undefined);
const failure = signal<string | undefined>(undefined);
const query = signal("");

/** The index for an empty or unknown name. */
export function pageOf(name: string): Page {
  return { title: name || "Functions", view: <Reference name={name.replace(/^core::/, "")} /> };
}

async function load(dialect = preferredDialect.peek()): Promise<void> {
  failure.value = undefined;
  try {
    functions.value = await functionDocs(dialect);
  } catch (error) {
    failure.value = messageOf(error);
  }
}

function Reference({ name }: { name: string }) {
  const dialect = preferredDialect.value;
  useEffect(() => void load(dialect), [dialect]);
  if (!functions.value) return <Waiting />;
  const current = functions.value.find((entry) => entry.name === name);
  const all = functions.value.filter((entry) => entry === current || (entry.onlyIn ?? dialect) === dialect);
  const lede = `Every function of ${releaseOf(dialect)}, and those of the mock providers, each with examples that you can edit.`;
  const finder = (
    <Finder
      noun="function"
      placeholder="A name, or what it does"
      query={query}
      items={all}
      current={current}
      entryOf={entryOfFunction}
    >
      {(entry) => (
        <>
          <span class="mono">{entry.name}</span>
          {!current && (
            <span>
              <Prose text={summaryOf(entry)} />
            </span>
          )}
        </>
      )}
    </Finder>
  );
  if (current) return <Entry current={current}>{finder}</Entry>;
  return (
    <main class="page">
      <div class="sheet rows">
        <Heading>Functions</Heading>
        <p class="lede">
          <Prose text={name ? `There is no function \`${name}\`. These are all that there are.` : lede} />
        </p>
        {finder}
      </div>
    </main>
  );
}

function Waiting() {
  if (!failure.value) {
    return (
      <main class="empty">
        <p class="patient">Starting the engine…</p>
      </main>
    );
  }
  return (
    <main class="empty">
      <strong>The engine could not be started</strong>
      <p>{failure.value}</p>
      <button type="button" class="button" onClick={() => load()}>
        Try again
      </button>
    </main>
  );
}

function Entry({ current, children }: { current: FunctionDocs; children: ComponentChildren }) {
  const { name, group, signature, docs, parameters, examples, onlyIn, link } = current;
  const list = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (name) list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [name]);
  const readsFiles = examples.some(({ expression }) => namesSample(expression));
  return (
    <div class="reference">
      <nav ref={list} aria-label="Functions">
        {children}
      </nav>
      <main key={name} class="page">
        <div class="sheet reading">
          <p class="kicker">
            <a href={addressOf("functions")}>Functions</a> › {group}
          </p>
          <Heading>{name}</Heading>
          <pre>{signature}</pre>
          {onlyIn && <OnlyIn dialect={onlyIn} />}
          {docs.split("\n\n").map((paragraph) => (
            <p key={paragraph}>
              <Prose text={paragraph} />
            </p>
          ))}
          {parameters.length > 0 && <Parameters parameters={parameters} />}
          <h3>Examples</h3>
          {examples.map(({ expression }, i) => (
            <Trial key={expression} label={`Example ${i + 1}`} start={expression} />
          ))}
          <p class="waiting">
            Edit an example, and its result follows.{" "}
            {readsFiles && <Prose text={`Files to read: \`${Object.keys(samples).join("`, `")}\`.`} />}
          </p>
          {link && (
            <p>
              <a class="link" href={link} target="_blank" rel="noreferrer">
                {DIALECTS[onlyIn ?? preferredDialect.value].product}'s documentation
              </a>
            </p>
          )}
        </div>
      </main>
    </div>
  );
}

function OnlyIn({ dialect }: { dialect: Dialect }) {
  const { product } = DIALECTS[dialect];
  return (
    <p>
      <strong>Only {product} has this function.</strong>{" "}
      {dialect !== preferredDialect.value && (
        <button type="button" class="link" onClick={() => chooseDialect(dialect, undefined)}>
          Switch to {product}
        </button>
      )}
    </p>
  );
}

function Parameters({ parameters }: Pick<FunctionDocs, "parameters">) {
  return (
    <>
      <h3>Parameters</h3>
      <dl>
        {parameters.map(({ name, type, variadic, docs }) => (
          <div key={name}>
            <dt class="mono">
              {name}
              {variadic && "..."} <span class="tok-keyword">{type}</span>
            </dt>
            <dd>
              <Prose text={docs} />
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}

function Trial({ label, start }: { label: string; start: string }) {
  const expression = useSignal(start);
  const answer = useSignal<Answer | undefined>(undefined);
  const text = expression.value;
  const dialect = preferredDialect.value;
  useEffect(() => {
    // Typing on builds no queue behind a slow expression.
    return afterPause(PAUSE_MS, async (isWanted) => {
      const stopped = (error: unknown) => ({ ok: false, text: `The engine stopped: ${messageOf(error)}.` });
      const found = text.trim() ? await compute(text, dialect).catch(stopped) : undefined;
      if (isWanted()) answer.value = found;
    });
  }, [text, dialect, answer]);
  return (
    <div class="trial">
      <textarea
        aria-label={label}
        rows={text.split("\n").length}
        value={text}
        onInput={({ currentTarget }) => (expression.value = currentTarget.value)}
        {...VERBATIM}
      />
      <output aria-label={`Result of ${label.toLowerCase()}`} class={answer.value?.ok ? "mono" : undefined}>
        {answer.value?.ok === false ? (
          <>
            <Icon name="error" /> <Prose text={answer.value.text} />
          </>
        ) : (
          answer.value?.text
        )}
      </output>
    </div>
  );
}

/** A client keeps its own analysis, so examples that are computed at once do not mix. */
function compute(expression: string, dialect: Dialect): Promise<Answer> {
  const client = new EngineClient();
  return calculate(
    {
      analyze: ({ files, ...command }) => client.call("analyze", command, new Map(Object.entries(files))),
      ...client.asker,
    },
    samples,
    expression,
    dialect,
  );
}

/** Whether it has the quoted name of a sample file, or of the folder that one is in. */
function namesSample(expression: string): boolean {
  return Object.keys(samples).some((path) => expression.includes(`"${path.split("/")[0]}"`));
}

function summaryOf({ docs }: FunctionDocs): string {
  return docs.split("\n\n")[0] ?? "";
}
