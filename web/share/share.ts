// What pressing Share does, and the exports that its dialog offers.
//
// Invariant: the link and every export are made from one reviewed scenario. Once the review has changed anything, no
// file or result of the store is used.
import { version } from "../../package.json";
import { withoutPinned } from "../../wasm/js/download/pins.js";
import { type Finding, findCredentials, type Scanner } from "../../wasm/js/scenario/credentials.js";
import type { Outcome, Report } from "../../wasm/js/scenario/export/markdown.js";
import { type Review, review } from "../../wasm/js/scenario/review.js";
import { type Scenario, type Step, scenarioOfFiles, wordsOf } from "../../wasm/js/scenario/scenario.js";
import { EngineClient } from "../engine/client.js";
import type { Files } from "../files/contents.js";
import { download } from "../files/download.js";
import { isConfiguration } from "../files/paths.js";
import { ORIGIN_FILE } from "../open/origin.js";
import { afterChdir } from "../store/flags.js";
import type { Store } from "../store/index.js";
import { confirmSteps, scenarioOf } from "../store/scenario-of.js";
import { messageOf } from "../words.js";
import { endStandIn, siteUrl, standInForRoute } from "./address.js";
import { whenEdited } from "./changes.js";
import { chore, readyForChores } from "./chores.js";
import { playground } from "./playground.js";
import { pointOf } from "./point.js";
import { type Retold, retell } from "./retell.js";

/** A reviewed scenario with its link, and all that the dialog must warn about. */
export interface Shared extends Review {
  /** The work as it is. */
  original: Scenario;
  /** The whole address. Without one, `refusal` says why. */
  link?: string;
  refusal?: string;
  credentials: Finding[];
  /** Why the engine could not review it. Nothing has been taken out then. */
  unchecked?: string;
  /** Present if the review changed anything. */
  retold?: Retold;
}

/** The story up to the step on screen. */
export interface Exported {
  report: Report;
  /** With all that commands wrote. */
  files: Files;
}

/** After this long the link holds what restored commands wrote. It is then longer, and no less true. */
const PATIENCE_MS = 3000;

const IN_THE_WORKER: Scanner = {
  withoutStandIns: (...given) => chore("withoutStandIns", ...given),
  scanSteps: (...given) => chore("scanSteps", ...given),
};

/** Makes the link. With nothing to decide, also puts it in the address. Undefined if the user stops it. */
export function share(store: Store): Promise<Shared | undefined> {
  readyForChores();
  return store.notices.during("Checking for secrets and making the link…", (signal) => linkToLatest(store, signal));
}

async function linkToLatest(store: Store, signal: AbortSignal): Promise<Shared> {
  if (store.runner.busy.value || store.timeline.steps.value.some(({ command }) => command?.restored)) {
    await forAWhile(store.runner.idle().then(() => confirmSteps(store)));
  }
  let isStale = false;
  const stopWatching = whenEdited(store, () => (isStale = true));
  const shared = await prepare(store, withoutOrigin(scenarioOf(store)), [], signal).finally(stopWatching);
  signal.throwIfAborted();
  // The work was edited during the review, so the link would describe older text.
  if (isStale) return linkToLatest(store, signal);
  if (!shared.items.length && !needsConsent(shared)) showLink(store, shared.link);
  return shared;
}

/** Which other roots the project has is of no use to the receiver, who gets only the files that are read. */
function withoutOrigin(scenario: Scenario): Scenario {
  return { ...scenario, steps: scenario.steps.filter((step) => !("path" in step && step.path === ORIGIN_FILE)) };
}

/** Reviews `original` with the items in `keep` put back. It touches neither the address nor the clipboard. */
export async function prepare(store: Store, original: Scenario, keep: string[], signal?: AbortSignal): Promise<Shared> {
  const engine = new EngineClient(undefined, { readsAnalysis: false });
  signal?.addEventListener("abort", () => engine.close());
  signal?.throwIfAborted();
  let reviewed: Review;
  let retold: Retold | undefined;
  let unchecked: string | undefined;
  try {
    reviewed = await review((question) => engine.ask("share.review", question), original, { keep });
    if (reviewed.scenario !== original) retold = await retell(engine, reviewed.scenario);
  } catch (error) {
    signal?.throwIfAborted();
    reviewed = { scenario: original, items: [], differences: [], standIns: new Set() };
    unchecked = messageOf(error);
  }
  const scenario = withoutPinned(retold?.whole ?? reviewed.scenario);
  // A line of the console or an address could spell out a value that the review has taken out.
  const point = reviewed.scenario === original && unchecked === undefined ? pointOf(store) : {};
  const note = store.layout.note.peek().trim();
  const extras = {
    "your note": note,
    "the console": point.typed?.map(({ expression }) => expression).join("\n") ?? "",
  };
  const credentials = await findCredentials(
    unchecked === undefined ? engine.asker : undefined,
    { steps: [...scenario.steps, ...scenarioOfFiles(extras).steps] },
    reviewed.standIns,
    IN_THE_WORKER,
  );
  const shared = { ...reviewed, scenario, original, credentials, unchecked, retold };
  try {
    const fragment = await chore("encodeLink", { ...scenario, ...point, ...(note && { description: note }) });
    return { ...shared, link: siteUrl() + fragment };
  } catch (error) {
    return { ...shared, refusal: messageOf(error) };
  }
}

/** Whether there is nothing for the user to read first, so that the link can go straight to the clipboard. */
export function isClear({ items, credentials, unchecked }: Shared): boolean {
  return !items.length && !credentials.length && unchecked === undefined;
}

/** Whether it went unreviewed, and holds more than the configuration that the user has been looking at. */
export function needsConsent({ unchecked, original }: Shared): boolean {
  const givesValues = (step: Step) => "name" in step || wordsOf(step).some((word) => /^--?var\b/.test(word));
  const isOtherFile = (step: Step) => step.kind === "write" && !isConfiguration(step.path);
  return unchecked !== undefined && original.steps.some((step) => givesValues(step) || isOtherFile(step));
}

/** Puts a link in the address until the next edit. Without one, takes away any that is there. */
export function showLink(store: Store, link: string | undefined): void {
  const fragment = link?.slice(siteUrl().length);
  if (store === playground().store) {
    playground().showLink(fragment);
  } else if (fragment === undefined) {
    endStandIn();
  } else {
    standInForRoute(fragment);
    whenEdited(store, endStandIn);
  }
}

/** Adds the live plan to what `exportNow` gave, once there is one. */
export async function exportOf(store: Store, shared: Shared, now: Exported): Promise<Exported> {
  if (!shared.retold) await store.planner.settled();
  return { ...now, report: { ...now.report, plan: await (shared.retold?.plan() ?? livePlan(store)) } };
}

/** Without waiting for a plan. */
export function exportNow(store: Store, { link, retold }: Shared): Exported {
  const story = retold ?? {
    scenario: scenarioOf(store, { endAtVisit: true, spellOut: (args) => afterChdir(args)[0] === "0.12upgrade" }),
    results: store.timeline.steps.value.flatMap(({ command }) => command?.result ?? []),
    files: store.workspace.contents.value,
  };
  // The rest of a result can be large, and each export copies the report to the worker.
  const results = story.results.map(({ ok, diagnostics, conclusion, events, wrote }) => {
    return { ok, text: "", diagnostics, conclusion, events: events && [], wrote };
  });
  const report = { scenario: withoutPinned(story.scenario), results, link, version, plan: undefined };
  return { report, files: story.files };
}

/** What Minimise starts from. It may cut `sensitive = true`, so the secrets must be gone before it does. */
export function toMinimise(store: Store, { retold }: Shared): Scenario {
  return retold?.scenario ?? scenarioOf(store, { endAtVisit: true });
}

/** Saves the zip as a download. */
export async function downloadZip({ engine }: Store, { report, files }: Exported): Promise<void> {
  const { checkReplay } = await import("../../wasm/js/scenario/export/script.js");
  // A zip is most wanted when the engine is stuck. Its script then asks, whatever the steps are.
  const verdict = await forAWhile(checkReplay(engine.asker, report.scenario));
  const zip = await chore("exportZip", report, files, verdict);
  download("planpad-scenario.zip", "application/zip", zip as Uint8Array<ArrayBuffer>);
}

async function livePlan({ planner }: Store): Promise<Outcome | undefined> {
  const planned = planner.planned.value;
  if (!planned) return undefined;
  const text = await planner.query(planned, "planText", undefined);
  return text === undefined ? undefined : { ok: planned.ok, text: text ?? "", diagnostics: planned.diagnostics };
}

function forAWhile<T>(work: Promise<T>): Promise<T | undefined> {
  return Promise.race([work, new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS))]);
}
