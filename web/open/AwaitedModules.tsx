// Asks the receiver of a link before its pinned modules are downloaded. Loaded on demand.
import { batch } from "@preact/signals";
import type { Network } from "../../wasm/js/download/client.js";
import { hostName } from "../../wasm/js/download/hosts.js";
import { downloadPinned } from "../../wasm/js/download/pinned.js";
import { isPinsFile, readPins } from "../../wasm/js/download/pins.js";
import { asWritten } from "../../wasm/js/scenario/play.js";
import { type Scenario, type Step, scenarioOfFiles, type Write } from "../../wasm/js/scenario/scenario.js";
import { useStore } from "../store/index.js";
import { playWithoutModules } from "../store/replay.js";
import { DownloadButton, Failure, useDownload, WHAT_LEAVES } from "./Downloading.js";
import { mirror } from "./transfer.js";

/** Stands in for the plan, since the scenario's steps would give another state without the modules. */
export function AwaitedModules({ scenario }: { scenario: Scenario }) {
  const { unplayed, workspace, planner } = useStore();
  const { transfer, failure, start } = useDownload();
  const pins = scenario.steps.filter(isPinsWrite).flatMap(({ content }) => readPins(content) ?? []);
  const download = async (network: Network) => {
    const whole = await withPinned(scenario, network);
    if (unplayed.value !== scenario) return;
    const written = asWritten(scenario).files;
    const added = [...asWritten(whole).files].filter(([path]) => !written.has(path));
    batch(() => {
      unplayed.value = whole;
      workspace.change(new Map(added.map(([path, content]) => [path, { content }])));
    });
    planner.replan();
  };
  const decline = () => {
    unplayed.value = playWithoutModules(scenario);
    planner.replan();
  };
  const hosts = [...new Set([hostName("files", mirror), hostName("raw", mirror)])];
  return (
    <section class="empty awaited" aria-label="Missing modules">
      <strong>This link needs modules that it does not hold</strong>
      <ul class="mono">
        {[...new Set(pins.map(({ repository, ref }) => `${repository} ${ref}`))].map((name) => (
          <li key={name}>{name}</li>
        ))}
      </ul>
      <p>Each is checked against the hash in the link. {WHAT_LEAVES}</p>
      <Failure text={failure.value} />
      <DownloadButton hosts={hosts} transfer={transfer} onStart={() => start(download)} />
      <button type="button" class="link" onClick={decline}>
        Go on without them, with a different state from the sender's
      </button>
    </section>
  );
}

function isPinsWrite(step: Step): step is Write {
  return step.kind === "write" && isPinsFile(step.path);
}

/** The reverse of `withoutPinned`: wherever pins are written, so are their files, in place of the earlier pins'. */
async function withPinned(scenario: Scenario, network: Network): Promise<Scenario> {
  const steps: Step[] = [];
  const earlier = new Map<string, string[]>();
  for (const step of scenario.steps) {
    if (isPinsWrite(step)) {
      const files = await downloadPinned(step.path, step.content, network);
      for (const path of earlier.get(step.path) ?? []) if (!(path in files)) steps.push({ kind: "remove", path });
      earlier.set(step.path, Object.keys(files));
      for (const write of scenarioOfFiles(files).steps) steps.push(write);
    }
    steps.push(step);
  }
  return { ...scenario, steps };
}
