// Prints results for programs: OpenTofu's machine-readable output, one JSON message a line.

import { parseJson, printJson } from "../json.js";
import { isChange, type PlanJson, type ResourceChange } from "../plan-json.js";
import type { Content, Diagnostic, Position, Result } from "../types.js";
import { snippetOf } from "./snippet.js";
import { headlineOf } from "./terminal.js";

type Files = Record<string, Content>;

const REASONS: Record<string, string> = {
  replace_because_tainted: "tainted",
  replace_by_request: "requested",
  replace_by_triggers: "replace_triggered_by",
  replace_because_cannot_update: "cannot_update",
};
const VERBS: Record<string, [string, string]> = {
  create: ["Creating", "Creation"],
  update: ["Modifying", "Modifications"],
  delete: ["Destroying", "Destruction"],
  read: ["Refreshing", "Refresh"],
};
const KEY = String.raw`\[(?:\d+|"(?:[^"\\]|\\.)*")\]`;
const ADDRESS = new RegExp(
  String.raw`^((?:module\.[^.[]+(?:${KEY})?\.)*)((?:data\.)?([^.]+)\.([^.[]+)(?:\[(.*)\])?)$`,
  "s",
);

/** `version` is what `version -json` printed. */
export function sendVersion(version: string): void {
  const { terraform_version: tofu, planpad_version: planpad } = JSON.parse(version);
  send("version", `Planpad ${planpad}, following OpenTofu ${tofu}`, { tofu, planpad, ui: "1.2" });
}

export function sendDiagnostics(diagnostics: readonly Diagnostic[], files: Files): void {
  for (const diagnostic of diagnostics) {
    const level = diagnostic.severity === "error" ? "error" : "warn";
    send("diagnostic", headlineOf(diagnostic), { "@level": level, diagnostic: diagnosticJson(diagnostic, files) });
  }
}

/** A program that reads the stream never sees advice, so what a result had to leave out goes as warnings. */
export function sendGaps({ incomplete = [] }: Result, files: Files): void {
  sendDiagnostics(
    incomplete.map((gap) => ({ ...gap, severity: "warning" })),
    files,
  );
}

export function sendPlan(plan: PlanJson): void {
  for (const change of (plan.resource_drift ?? []).map(changeJson)) {
    send("resource_drift", `${change.resource.addr}: Drift detected (${change.action})`, { change });
  }
  for (const change of (plan.resource_changes ?? []).filter(isChange).map(changeJson)) {
    send("planned_change", `${change.resource.addr}: Plan to ${change.action}`, { change });
  }
  const changes = totalsOf(plan);
  const parts = [
    changes.import && `${changes.import} to import`,
    `${changes.add} to add, ${changes.change} to change, ${changes.remove} to destroy`,
    changes.forget && `${changes.forget} to forget`,
  ];
  send("change_summary", `Plan: ${parts.filter(Boolean).join(", ")}.`, { changes: { ...changes, operation: "plan" } });
  const outputs = Object.entries(plan.output_changes ?? {}).map(([name, { actions, after_sensitive }]) => [
    name,
    { sensitive: after_sensitive === true, action: actionOf(actions) },
  ]);
  if (outputs.length) send("outputs", `Outputs: ${outputs.length}`, { outputs: Object.fromEntries(outputs) });
}

export function sendApply({ events = [], text, ok }: Result, plan: PlanJson): void {
  const lines = new Set(text.split("\n"));
  for (const { action, address } of events) {
    const [starting, finished] = VERBS[action] ?? [action, action];
    const hook = { resource: resourceJson(address), action };
    send("apply_start", `${address}: ${starting}...`, { hook });
    const isDone = ok || lines.has(`${address}: ${action === "read" ? "Read" : finished} complete`);
    const [type, outcome] = isDone ? ["apply_complete", "complete"] : ["apply_errored", "errored"];
    send(type, `${address}: ${finished} ${outcome} after 0s`, { hook: { ...hook, elapsed_seconds: 0 } });
  }
  const [closing, word] = [...text.matchAll(/^(Apply|Destroy) complete!.*/gm)].at(0) ?? [];
  if (closing) send("change_summary", closing, { changes: { ...totalsOf(plan), operation: word?.toLowerCase() } });
}

/** `printed` is what `output -json` printed. */
export function sendOutputs(printed: string): void {
  const outputs = parseJson(printed) as Record<string, { sensitive: boolean; value?: unknown }>;
  for (const output of Object.values(outputs)) if (output.sensitive) delete output.value;
  send("outputs", `Outputs: ${Object.keys(outputs).length}`, { outputs });
}

export function sendTests({ tests = [], text }: Result): void {
  const worst = (runs: typeof tests) => ["error", "fail"].find((own) => runs.some((run) => run.status === own));
  const paths = [...new Set(tests.map(({ file }) => file))];
  const runsOf = (path: string) => tests.filter(({ file }) => file === path);
  const found = `Found ${counted(paths.length, "file")} and ${counted(tests.length, "run block")}`;
  const names = paths.map((path) => [path, runsOf(path).map(({ run }) => run)]);
  send("test_abstract", found, { test_abstract: Object.fromEntries(names) });
  const word = (status: string) => (status === "error" ? "fail" : status);
  for (const path of paths) {
    const status = worst(runsOf(path)) ?? "pass";
    send("test_file", `${path}... ${word(status)}`, { "@testfile": path, test_file: { path, status } });
    for (const { run, status } of runsOf(path)) {
      const fields = { "@testfile": path, "@testrun": run, test_run: { path, run, status } };
      send("test_run", `  ${JSON.stringify(run)}... ${word(status)}`, fields);
    }
  }
  const [passed, failed, errored, skipped] = ["pass", "fail", "error", "skip"].map(
    (own) => tests.filter(({ status }) => status === own).length,
  );
  const test_summary = { status: worst(tests) ?? "pass", passed, failed, errored, skipped };
  send("test_summary", text.trim().split("\n").at(-1) ?? "", { test_summary });
}

/** As `tofu validate -json` lists it. */
export function diagnosticJson({ severity, summary, detail, address, range }: Diagnostic, files: Files): object {
  const point = ({ line, column, byte }: Position) => ({ line, column, byte });
  const found = range && snippetOf(files, range);
  const bytes = (offset: number) => Buffer.byteLength(found?.code.slice(0, offset) ?? "");
  const snippet = found && {
    ...found,
    highlight_start_offset: bytes(found.highlight_start_offset),
    highlight_end_offset: bytes(found.highlight_end_offset),
    values: [],
  };
  const place = range && { filename: range.filename, start: point(range.start), end: point(range.end) };
  return { severity, summary, detail, address, range: place, snippet };
}

function send(type: string, message: string, fields: object): void {
  const common = {
    "@level": "info",
    "@message": message,
    "@module": "tofu.ui",
    "@timestamp": new Date().toISOString(),
  };
  process.stdout.write(`${printJson({ ...common, ...fields, type })}\n`);
}

function changeJson({ address, previous_address, action_reason, change }: ResourceChange) {
  const action = actionOf(change.actions);
  return {
    resource: resourceJson(address),
    previous_resource: previous_address && resourceJson(previous_address),
    action: action !== "noop" ? action : previous_address ? "move" : change.importing ? "import" : action,
    reason: action_reason && (REASONS[action_reason] ?? action_reason),
    importing: change.importing,
    generated_config: change.generated_config,
  };
}

function actionOf(actions: string[]): string {
  const [action = ""] = actions;
  return actions.length > 1 ? "replace" : ({ "no-op": "noop", forget: "remove" }[action] ?? action);
}

function resourceJson(addr: string) {
  const [, module = "", resource, type = "", name, key = "null"] = ADDRESS.exec(addr) ?? [];
  return {
    addr,
    module: module.slice(0, -1),
    resource,
    implied_provider: type.split("_")[0],
    resource_type: type,
    resource_name: name,
    resource_key: keyOf(key),
  };
}

/** An address quotes a key as JSON does, but for doubled template signs and `\U` escapes. */
function keyOf(text: string): unknown {
  const wide = (whole: string, code?: string) => (code ? String.fromCodePoint(Number.parseInt(code, 16)) : whole);
  return parseJson(text.replace(/([$%])\1\{/g, "$1{").replace(/\\U([\da-fA-F]{8})|\\./g, wide));
}

function totalsOf({ resource_changes = [] }: PlanJson) {
  const [add, change, remove, forget] = ["create", "update", "delete", "forget"].map(
    (action) => resource_changes.filter((own) => own.change.actions.includes(action)).length,
  );
  return { add, change, import: resource_changes.filter((own) => own.change.importing).length, remove, forget };
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
