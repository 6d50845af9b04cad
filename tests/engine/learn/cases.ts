// Turns a lesson or an example into a conformance case: every command of it that OpenTofu can run offline.
//
// A real cloud provider can neither apply nor refresh offline. So its case writes the state that the engine's apply
// left, and plans from it with `-refresh=false`.

import { type Files, filesFor } from "../../../wasm/js/course/goal.js";
import { type Piece, scenarioAfter, sectionOf } from "../../../wasm/js/course/piece.js";
import { play, printScenario, type Scenario, type Step, type Turn } from "../../../wasm/js/scenario/index.js";
import { scenarioOfFiles } from "../../../wasm/js/scenario/scenario.js";
import { session } from "../engine.js";
import { errors, examples, lessons } from "./pieces.js";

export const FOLDER = new URL("../../conformance/cases/learn/", import.meta.url);

/** By file name. */
export const PIECES = new Map([
  ...lessons.map((piece) => [`lesson-${piece.slug}.case`, piece] as const),
  ...examples.map((piece) => [`example-${piece.slug}.case`, piece] as const),
  ...errors.map((piece) => [`error-${piece.slug}.case`, piece] as const),
]);

const STATE = "terraform.tfstate";
const CLOUD = ".planpad/cloud.json";
const PLAN: Step = { kind: "run", args: ["plan"] };
const RECORDED = new Set(["plan", "apply", "console", "test"]);

const OFFLINE: Record<string, string[]> = {
  aws: [
    'access_key = "x"',
    'secret_key = "x"',
    "skip_credentials_validation = true",
    "skip_metadata_api_check = true",
    "skip_requesting_account_id = true",
  ],
  google: ['access_token = "x"'],
  azurerm: ["use_cli = true", 'resource_provider_registrations = "none"'],
  kubernetes: [],
};

/** Undefined if no command of it can run offline. */
export async function caseOf(piece: Piece): Promise<string | undefined> {
  const turns = await turnsOf(piece);
  const text = piece.start.steps.map((step) => (step.kind === "write" ? step.content : "")).join("\n");
  const cloud = Object.keys(OFFLINE).find((name) => text.includes(`resource "${name}_`));
  const script = new Script(turns, cloud !== undefined);
  if (cloud && OFFLINE[cloud].length) script.steps.push(...offlineSettings(cloud, text));
  for (const turn of turns) script.add(turn);
  if (!script.steps.some(({ kind }) => kind === "run")) return undefined;
  const description = `${piece.title}. Written by tests/engine/learn/write-cases.ts from web/learn: edit it there.`;
  return printScenario({ description, steps: script.steps });
}

/** A recorded state stays valid when the mocks come to invent other ids. */
export function withoutStates(text: string): string {
  return text.replace(/^(-- terraform\.tfstate --\n)((?!-- |\$ ).*\n)*/gm, "$1");
}

/** The start, the solution or each variation, and every check of them. */
async function turnsOf(piece: Piece): Promise<Turn[]> {
  const turns: Turn[] = [];
  const take = async (scenario: Scenario) => {
    const played = await play(session, scenario);
    turns.push(...played.turns.filter(({ step }) => step.kind === "run"));
    return played.end.files;
  };
  const solution = sectionOf(piece, "Solution");
  const goals = sectionOf(piece, "Goals")?.goals ?? [];
  const atStart = await take({ steps: [...piece.start.steps, PLAN] });
  for (const section of solution ? [solution] : [piece.lead, ...piece.sections]) {
    const files = await take({ steps: [...scenarioAfter(piece, section).steps, PLAN] });
    for (const goal of solution ? goals : section.goals) {
      const given = solution ? filesFor(goal, files, atStart) : Object.fromEntries(files);
      await take({ steps: [...scenarioOfFiles(given).steps, ...goal.steps] });
    }
  }
  return turns;
}

/** Lays out turns that branch as one line of steps, each turn once. */
class Script {
  readonly steps: Step[] = [];
  readonly #seen = new Set<string>();
  #files: Files = new Map();

  constructor(
    readonly turns: Turn[],
    readonly inCloud: boolean,
  ) {}

  add(turn: Turn): void {
    const key = JSON.stringify([argsOf(turn), [...turn.before.files].sort()]);
    if (this.#seen.has(key) || !this.#runsOffline(turn)) return;
    this.#seen.add(key);
    this.#take(turn);
  }

  #take(turn: Turn): void {
    const files = withoutCloud(turn.before.files);
    const maker = this.#makerOf(turn);
    if (maker && files.get(STATE) !== this.#files.get(STATE)) this.#take(maker);
    for (const path of this.#files.keys()) if (!files.has(path)) this.steps.push({ kind: "remove", path });
    for (const [path, content] of files) {
      if (content !== this.#files.get(path)) this.steps.push({ kind: "write", path, content });
    }
    const noRefresh = this.inCloud && files.has(STATE) ? ["-refresh=false"] : [];
    this.steps.push({ kind: "run", args: [...argsOf(turn), ...noRefresh] });
    this.#files = withoutCloud(turn.after.files);
  }

  /** The command that the oracle must run to have this turn's state. */
  #makerOf({ before }: Turn): Turn | undefined {
    const state = before.files.get(STATE);
    return state && !this.inCloud ? this.turns.find(({ result }) => result?.wrote[STATE] === state) : undefined;
  }

  #runsOffline(turn: Turn): boolean {
    const [command] = argsOf(turn);
    const { files } = turn.before;
    const cloudIsEdited =
      files.has(CLOUD) && !this.turns.some(({ result }) => result?.wrote[CLOUD] === files.get(CLOUD));
    const pretends =
      cloudIsEdited ||
      [...files.keys()].some((path) => path.endsWith(".mock.hcl") || path.startsWith(".terraform/modules/"));
    const maker = this.#makerOf(turn);
    return (
      !pretends && (this.inCloud ? command === "plan" : RECORDED.has(command)) && (!maker || this.#runsOffline(maker))
    );
  }
}

function withoutCloud(files: Files): Files {
  return new Map([...files].filter(([path]) => path !== CLOUD));
}

function argsOf({ step }: Turn): string[] {
  return step.kind === "run" ? step.args : [];
}

function offlineSettings(cloud: string, configuration: string): Step[] {
  const aliases = [...configuration.matchAll(/alias += ("\w+")/g)].map(([, name]) => [`alias = ${name}`]);
  const block = (settings: string[]) =>
    `provider "${cloud}" {\n  ${[...settings, ...OFFLINE[cloud]].join("\n  ")}\n}\n`;
  return scenarioOfFiles({ "offline_override.tf": [[], ...aliases].map(block).join("") }).steps;
}
