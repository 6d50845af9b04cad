// Errors and warnings, which the real tool would give too, and below them advice, which is Planpad's own.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { diagnosticOf, isKind, startOf } from "../../wasm/js/diagnostics.js";
import * as Code from "../../wasm/js/generated/codes.js";
import type { Scenario } from "../../wasm/js/scenario/scenario.js";
import type { Diagnostic, Fix } from "../../wasm/js/types.js";
import { useProduct } from "../dialect/useProduct.js";
import type { Files } from "../files/contents.js";
import { useStore } from "../store/index.js";
import { awaitsModules, isHalted } from "../store/replay.js";
import { contentsOf, type Step } from "../store/timeline.js";
import { count } from "../words.js";
import { ErrorLink } from "./ErrorLink.js";
import { Explanation, inWorkspace } from "./Explanation.js";
import { Icon } from "./Icon.js";

const PAGE = 50;

/** Lists the diagnostics of the live plan, and those of the step that led to it. `children` end its header. */
export function Problems({ children }: { children?: ComponentChildren }) {
  const { planner, workspace, timeline, unplayed } = useStore();
  const product = useProduct();
  const planned = planner.planned.value;
  const diagnostics = planned?.diagnostics ?? [];
  const gaps = planned?.incomplete ?? [];
  const gapGists = new Set(gaps.map(gist));
  const advice = (planned?.advice ?? []).filter((diagnostic) => !gapGists.has(gist(diagnostic)));
  for (const [filename, { note }] of workspace.files.peek()) {
    if (note)
      advice.push({ ...diagnosticOf("advice", Code.SavedByEarlierRelease, ""), ...note, range: startOf(filename) });
  }
  const dismissed = useSignal<Step | undefined>(undefined);
  const step = timeline.latest.value === dismissed.value ? undefined : timeline.latest.value;
  // What the last step reported is listed only if the live plan does not say it too.
  const live = new Set(diagnostics.map(gist));
  const fromStep = step?.command?.result.diagnostics.filter((diagnostic) => !live.has(gist(diagnostic))) ?? [];
  const all = [...fromStep, ...diagnostics];
  const errors = all.filter(({ severity }) => severity === "error").length;
  const isClear = planned !== undefined && !all.length && !gaps.length && advice.every(isRoutine);
  const isQuiet = !planner.failure.value && !all.length && !gaps.length && !advice.length;
  const tallies = [
    ["error", errors, "error"],
    ["warning", all.length - errors, "warning"],
    ["advice", advice.length + gaps.length, "note"],
  ] as const;
  return (
    <section class={isQuiet ? "problems quiet" : "problems"} aria-labelledby="problems-title">
      <header>
        <h2 id="problems-title">Problems</h2>
        {isClear && (
          <span class="tally">
            <Icon name="check" /> No problems found.
          </span>
        )}
        {tallies.map(
          ([icon, total, noun]) =>
            total > 0 && (
              <span key={icon} class="tally">
                <Icon name={icon} />
                {count(total, noun)}
              </span>
            ),
        )}
        {children}
      </header>
      <div class="scroller">
        {planner.failure.value && (
          <p class="all-clear">{whyUnchecked(unplayed.value)}, so this text has not been checked.</p>
        )}
        <List diagnostics={advice.filter(isUpgradeOffer)} />
        <List diagnostics={diagnostics} />
        {step && (
          <List diagnostics={fromStep} files={fromStep.length ? contentsOf(step.before) : undefined}>
            <h3>
              From step {timeline.steps.value.indexOf(step) + 1}, {step.label}.{" "}
              {step.command?.result.ok === false && <span>What it had done by then is kept.</span>}{" "}
              <button type="button" class="link" onClick={() => (dismissed.value = step)}>
                Hide
              </button>
            </h3>
          </List>
        )}
        <List diagnostics={gaps}>
          <h3>
            The plan is incomplete. <span>{product} may have more to do.</span>
          </h3>
        </List>
        <List
          diagnostics={advice
            .filter((diagnostic) => !isUpgradeOffer(diagnostic))
            .sort((a, b) => Number(isRoutine(a)) - Number(isRoutine(b)))}
        >
          <h3>
            Advice <span>from Planpad. {product} would not say this.</span>
          </h3>
        </List>
      </div>
    </section>
  );
}

function whyUnchecked(unplayed: Scenario | undefined): string {
  if (awaitsModules(unplayed)) return "Modules are missing";
  return isHalted(unplayed) ? "The replay was stopped" : "The engine stopped";
}

/** The offer to upgrade goes first, because it fixes many of the errors below it at once. */
function isUpgradeOffer(diagnostic: Diagnostic): boolean {
  return isKind(diagnostic, Code.ThisLooksLikeTerraform011);
}

/** A note about Planpad's pretending, which says nothing against the configuration. Other advice goes above it. */
function isRoutine(diagnostic: Diagnostic): boolean {
  return isKind(
    diagnostic,
    Code.AssumedProviderSetting(""),
    Code.InventedData,
    Code.StandInsAreInUse,
    Code.TakenToExist,
    Code.BackendConfigurationIgnored,
    Code.StateStaysInWorkspace,
    Code.ProvisionersAreNotRun,
    Code.SavedByEarlierRelease,
  );
}

/** All that the list shows of a diagnostic, so that it shows nothing twice. */
function gist({ summary, detail, address }: Diagnostic): string {
  return [summary, detail, address].join("\0");
}

interface ListProps {
  diagnostics: Diagnostic[];
  /** The files that they are about, if not those of the latest analysis. */
  files?: Files;
  children?: ComponentChildren;
}

function List({ diagnostics, files: given, children }: ListProps) {
  const { planner, editor } = useStore();
  const shown = useSignal(PAGE);
  const files = given ?? planner.planned.peek()?.files;
  if (!diagnostics.length) return null;
  const hidden = diagnostics.length - shown.value;
  return (
    <>
      {children}
      <ul>
        {diagnostics.slice(0, shown.value).map((diagnostic, i) => (
          <li key={i}>
            <Problem diagnostic={diagnostic} files={files} onFix={files && ((fix) => editor.applyFix(fix, files))} />
          </li>
        ))}
      </ul>
      {hidden > 0 && (
        <button type="button" class="link more" onClick={() => (shown.value += PAGE)}>
          Show {Math.min(hidden, PAGE)} more of {hidden}
        </button>
      )}
    </>
  );
}

interface ProblemProps {
  diagnostic: Diagnostic;
  files?: Files;
  onFix?(fix: Fix): void;
}

/** One diagnostic, whose summary leads to its place in the source. */
export function Problem({ diagnostic, files, onFix }: ProblemProps) {
  const { reveal } = useStore();
  const { severity, summary, address, range } = diagnostic;
  const heading = (
    <>
      <span class="unseen">{severity}: </span>
      <strong>{summary}</strong> {address && <span class="place">{address}</span>}
    </>
  );
  return (
    <div class="problem">
      <Icon name={severity} />
      {range && inWorkspace(range) ? (
        <button type="button" class="summary" onClick={() => reveal(range)}>
          {heading}{" "}
          <span class="place link">
            {range.filename}:{range.start.line}:{range.start.column}
          </span>
        </button>
      ) : (
        <p class="summary">{heading}</p>
      )}
      <Explanation diagnostic={diagnostic} files={files} onReveal={reveal} onFix={onFix} />
      <ErrorLink code={diagnostic.code} />
    </div>
  );
}
