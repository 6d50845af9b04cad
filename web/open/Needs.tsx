// What the plan lacks, each with the one click that supplies it, and the stand-ins that it uses. Loaded on demand.
import { useSignal } from "@preact/signals";
import { moduleHosts } from "../../wasm/js/download/hosts.js";
import type { MissingModule } from "../../wasm/js/generated/types.js";
import { variableFlags } from "../store/flags.js";
import { useStore } from "../store/index.js";
import type { Planned } from "../store/planner.js";
import { Prose } from "../ui/Prose.js";
import { count } from "../words.js";
import { DownloadButton, Failure, WHAT_LEAVES } from "./Downloading.js";
import { mirror } from "./transfer.js";

const NAMED = 4;

/** It stands below the plan, so that the plan does not move as it comes and goes. */
export function Needs({ planned }: { planned: Planned }) {
  const { runner } = useStore();
  const reachable = planned.missingModules.filter(({ origin }) => origin);
  const failure = useSignal<string | undefined>(undefined);
  return (
    <div class="needs">
      {(reachable.length > 0 || runner.transfer.value) && (
        <Modules modules={reachable} failure={failure.value} onEnd={(text) => (failure.value = text)} />
      )}
    </div>
  );
}

interface ModulesProps {
  modules: MissingModule[];
  failure: string | undefined;
  onEnd(failure: string | undefined): void;
}

function Modules({ modules, failure, onEnd }: ModulesProps) {
  const { console, planner, runner, notices } = useStore();
  const sources = [...new Set(modules.map(({ source }) => `\`${source}\``))];
  const more = sources.length > NAMED ? ` and ${sources.length - NAMED} more` : "";
  const download = async () => {
    if (runner.busy.value) return;
    onEnd(undefined);
    const { ok, diagnostics } = await console.run(["init", ...variableFlags(planner.flags.value)]);
    const error = diagnostics.find(({ severity }) => severity === "error");
    if (ok) notices.tell("Downloaded. The modules are saved with your work.");
    else onEnd(error && [`${error.summary}.`, error.detail, ...(error.hints ?? [])].join(" "));
  };
  return (
    <section class="offer" aria-label="Missing modules">
      <p class="whole-line">
        {modules.length > 0 && (
          <>
            <strong>The plan lacks {count(modules.length, "module")}:</strong>{" "}
            <Prose text={`${sources.slice(0, NAMED).join(", ")}${more}.`} />{" "}
          </>
        )}
        {WHAT_LEAVES}
      </p>
      <Failure text={failure} />
      <DownloadButton hosts={moduleHosts(mirror)} transfer={runner.transfer.value} onStart={download} />
    </section>
  );
}
