// What pressing Share does, and the exports that its dialog offers.
import { version } from "../../package.json";
import { type Finding, findCredentials } from "../../wasm/js/scenario/credentials.js";
import type { Outcome, Report } from "../../wasm/js/scenario/export/markdown.js";
import { encodeLink } from "../../wasm/js/scenario/link.js";
import type { Scenario } from "../../wasm/js/scenario/scenario.js";
import { download } from "../files/download.js";
import type { Store } from "../store/index.js";
import { confirmSteps, scenarioOf } from "../store/scenario-of.js";
import { messageOf } from "../words.js";
import { endStandIn, siteUrl, standInForRoute } from "./address.js";
import { whenEdited } from "./changes.js";
import { playground } from "./playground.js";

export interface Shared {
  scenario: Scenario;
  /** The whole address. Without one, `refusal` says why. */
  link?: string;
  refusal?: string;
  credentials: Finding[];
}

/** After this long the link is made without the engine. It is then longer, and no less true. */
const PATIENCE_MS = 3000;

/** Makes the link, and puts it in the address. */
export async function share(store: Store): Promise<Shared> {
  if (store.runner.busy.value || store.timeline.steps.value.some(({ command }) => command?.restored)) {
    await forAWhile(store.runner.idle().then(() => confirmSteps(store)));
  }
  const scenario = scenarioOf(store);
  const credentials = findCredentials(scenario);
  let fragment: string;
  try {
    fragment = encodeLink(scenario);
  } catch (error) {
    return { scenario, credentials, refusal: messageOf(error) };
  }
  showLink(store, fragment);
  return { scenario, credentials, link: siteUrl() + fragment };
}

/** The story up to what is on screen, with its results. */
export async function reportOf(store: Store, link: string | undefined): Promise<Report> {
  await store.planner.settled();
  return reportNow(store, link, await livePlan(store));
}

/** Without waiting for a plan. */
export function reportNow(store: Store, link: string | undefined, plan?: Outcome): Report {
  const scenario = scenarioOf(store, { endAtVisit: true, spellOut: ([command]) => command === "0.12upgrade" });
  const results = store.timeline.steps.value.flatMap(({ command }) => command?.result ?? []);
  return { scenario, link, version, results, plan };
}

export async function downloadZip(store: Store, report: Report): Promise<void> {
  const { exportZip } = await import("../../wasm/js/scenario/export/zip.js");
  const bytes = exportZip(report, store.workspace.contents.value) as Uint8Array<ArrayBuffer>;
  download("planpad-scenario.zip", "application/zip", bytes);
}

async function livePlan({ planner }: Store): Promise<Outcome | undefined> {
  const planned = planner.planned.value;
  if (!planned) return undefined;
  const text = await planner.query(planned, "planText", undefined);
  return text === undefined ? undefined : { ok: planned.ok, text: text ?? "", diagnostics: planned.diagnostics };
}

function showLink(store: Store, fragment: string): void {
  if (store === playground().store) {
    playground().showLink(fragment);
  } else {
    standInForRoute(fragment);
    whenEdited(store, endStandIn);
  }
}

function forAWhile(work: Promise<unknown>): Promise<unknown> {
  return Promise.race([work, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
}
