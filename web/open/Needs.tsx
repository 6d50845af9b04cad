// What the plan lacks, each with the one click that supplies it, and the stand-ins that it uses. Loaded on demand.
import { useSignal } from "@preact/signals";
import { moduleHosts } from "../../wasm/js/download/hosts.js";
import type { MissingModule } from "../../wasm/js/generated/types.js";
import { lacksLeftOut } from "../plan/needs.js";
import { press } from "../store/commands.js";
import { rootOf, VAR_FILE, valueOfFlag, variableFlags, withFlag } from "../store/flags.js";
import { useStore } from "../store/index.js";
import type { Planned } from "../store/planner.js";
import { once } from "../ui/once.js";
import { Prose } from "../ui/Prose.js";
import { count } from "../words.js";
import { DownloadButton, Failure, WHAT_LEAVES } from "./Downloading.js";
import { ORIGIN_FILE, readOrigin } from "./origin.js";
import { varFilesOf } from "./roots.js";
import { mirror } from "./transfer.js";
import { useRootFiles } from "./useRootFiles.js";

const NAMED = 4;

/** It stands below the plan, so that the plan does not move as it comes and goes. */
export function Needs({ planned }: { planned: Planned }) {
  const { runner, workspace } = useStore();
  const reachable = planned.missingModules.filter(({ origin }) => origin);
  const failure = useSignal<string | undefined>(undefined);
  // Stand-ins would only cover up what a download is about to bring.
  const offersStub = planned.canStub && !workspace.readOnly && (!reachable.length || failure.value !== undefined);
  return (
    <div class="needs">
      {(reachable.length > 0 || runner.transfer.value) && (
        <Modules modules={reachable} failure={failure.value} onEnd={(text) => (failure.value = text)} />
      )}
      <LeftOut planned={planned} />
      {offersStub && <FillIn planned={planned} />}
      {planned.standIns.length > 0 && <StandIns planned={planned} />}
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
  const sources = [...new Set(modules.map(({ origin }) => `\`${origin?.registry ?? origin?.repository}\``))];
  const more = sources.length > NAMED ? ` and ${sources.length - NAMED} more` : "";
  const download = async () => {
    if (runner.busy.value) return;
    onEnd(undefined);
    const { ok, diagnostics } = await console.download(["init", ...variableFlags(planner.flags.value)]);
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

/** For when an edit has made the code need more of a project that was opened in part. */
function LeftOut({ planned }: { planned: Planned }) {
  const { planner } = useStore();
  const { shown, get } = useRootFiles();
  const origin = lacksLeftOut(planned) && readOrigin(planned.files.get(ORIGIN_FILE));
  if (!origin) return null;
  return (
    <section class="offer" aria-label="Files that were left out">
      <p>This project was opened in part, and the code now needs more of it.</p>
      <button type="button" class="button primary" onClick={() => get(origin, rootOf(planner.flags.value))}>
        Get the files
      </button>
      {shown}
    </section>
  );
}

function FillIn({ planned }: { planned: Planned }) {
  const store = useStore();
  const { flags } = store.planner;
  const fill = async () => {
    const { ok, wrote } = await press(store, ["stub", ...variableFlags(flags.value)]);
    if (ok && !Object.keys(wrote).length) store.notices.tell("No stand-in would help. See Problems.");
  };
  const needsValues = planned.inputs.length > 0 && valueOfFlag(flags.value, VAR_FILE) === undefined;
  const varFiles = needsValues ? varFilesOf(store).slice(0, NAMED) : [];
  return (
    <section class="offer" aria-label="What is missing">
      <p>Planpad can make up what this code lacks, in a file of its own.</p>
      {varFiles.map((path) => (
        <button
          key={path}
          type="button"
          class="button"
          onClick={() => (flags.value = withFlag(flags.value, `${VAR_FILE}=${path}`))}
        >
          Use {path}
        </button>
      ))}
      <button type="button" class="button primary" onClick={once(() => store.runner.busy.value || fill())}>
        Fill in what is missing
      </button>
    </section>
  );
}

function StandIns({ planned: { standIns } }: { planned: Planned }) {
  const { reveal } = useStore();
  return (
    <section class="offer stand-ins" aria-label="Stand-ins">
      <p>
        <strong class="badge tone-change">Made up</strong> This plan uses {count(standIns.length, "stand-in")}.{" "}
        {standIns.map(({ name, range }) => (
          <button key={name} type="button" class="link mono" title="Edit this stand-in" onClick={() => reveal(range)}>
            {name}
          </button>
        ))}
      </p>
    </section>
  );
}
