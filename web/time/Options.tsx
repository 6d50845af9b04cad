// Plan options: the dialog that sets them, and the strip that shows them while any is on.

import { FLAG_DIALECTS } from "../../wasm/js/generated/names.js";
import { isChdir } from "../../wasm/js/scenario/chdir.js";
import { isConfiguration, pathProblem } from "../files/paths.js";
import { generate } from "../store/commands.js";
import {
  CHDIR,
  type Flags,
  GENERATE,
  pathInRoot,
  rootOf,
  VAR_FILE,
  valueOfFlag,
  withFlag,
  without,
} from "../store/flags.js";
import { useStore } from "../store/index.js";
import { FormDialog } from "../ui/FormDialog.js";
import { IconButton } from "../ui/Icon.js";
import { VERBATIM } from "../ui/ModalForm.js";
import { once } from "../ui/once.js";
import { onDemand } from "../ui/onDemand.js";

const RootPicker = onDemand(async () => (await import("../open/RootPicker.js")).RootPicker);

const SWITCHES = [
  ["-destroy", "Plan to destroy everything"],
  ["-refresh-only", "Only bring the state up to date"],
  ["-refresh=false", "Trust the state, and look for no drift"],
] as const;

const LISTS = [
  ["-target", "Only these, and what they need"],
  ["-exclude", "Skip these"],
  ["-replace", "Replace these instances"],
  ["-invoke", "Run only this action"],
] as const;

/** The root module if there is a choice, and a removable chip for each flag and environment variable. */
export function ActiveOptions() {
  const store = useStore();
  const { flags, env } = store.planner;
  const generated = valueOfFlag(flags.value, GENERATE);
  const root = rootOf(flags.value);
  const hasRoots = root !== "." || store.roots.value.some(({ folder }) => folder !== root);
  const chips = without(flags.value, CHDIR);
  if (!hasRoots && !chips.length && !env.value.size) return null;
  return (
    <section class="options" aria-label="Active options">
      {hasRoots && <RootPicker />}
      {chips.map((flag) => (
        <Chip key={flag} text={flag} onRemove={() => (flags.value = flags.value.filter((other) => other !== flag))} />
      ))}
      {[...env.value].map(([name, value]) => (
        <Chip
          key={name}
          text={`${name}=${value}`}
          onRemove={() => (env.value = new Map([...env.value].filter(([other]) => other !== name)))}
        />
      ))}
      {generated !== undefined && !store.workspace.readOnly && (
        <button type="button" class="link" onClick={once(() => store.runner.busy.value || generate(store))}>
          Write {generated}
        </button>
      )}
    </section>
  );
}

function Chip({ text, onRemove }: { text: string; onRemove(): void }) {
  return (
    <span class="chip">
      <span class="mono">{text}</span>
      <IconButton icon="close" label={`Remove ${text}`} onClick={once(onRemove)} />
    </span>
  );
}

/** Refuses flags that cannot go together, and keeps what was typed. */
export function OptionsDialog({ onClose }: { onClose(): void }) {
  const { planner, workspace, roots } = useStore();
  const flags = planner.flags.peek();
  const root = rootOf(flags);
  // Those that are on come first and keep their order, since a later file wins.
  const chosen = flags.flatMap((flag) => valueOfFlag([flag], VAR_FILE) ?? []);
  const offered = roots.value.find(({ folder }) => folder === root)?.varFiles ?? [];
  const varFlags = [...new Set([...chosen, ...offered])].map((path) => `${VAR_FILE}=${path}`);
  const dialect = planner.dialect.peek();
  // One that was set before a switch of dialect stays, so that it can be taken out.
  const lists = LISTS.filter(
    ([name]) => (FLAG_DIALECTS[name] ?? dialect) === dialect || valueOfFlag(flags, name) !== undefined,
  );
  const submit = (field: (name: string) => string) => {
    const path = field(GENERATE).trim();
    const problem = path && (pathProblem(path) ?? pathProblem(pathInRoot(root, path), workspace.paths.value));
    if (problem) throw new Error(problem);
    if (path && !isConfiguration(path)) throw new Error("Give the generated file a name that ends in `.tf`.");
    const lines = (name: string) =>
      field(name)
        .split("\n")
        .map((line) => line.trim());
    planner.flags.value = compatible([
      ...flags.filter(isChdir),
      ...varFlags.filter(field),
      ...flags.filter((flag) => flag.startsWith("-var=")),
      ...SWITCHES.map(([flag]) => flag).filter(field),
      ...lists.flatMap(([name]) =>
        lines(name)
          .filter(Boolean)
          .map((address) => `${name}=${address}`),
      ),
      ...(path ? [`${GENERATE}=${path}`] : []),
    ]);
  };
  return (
    <FormDialog
      title="Plan options"
      help="One address a line. The live plan and Apply both use these."
      verb="Set"
      onSubmit={submit}
      onClose={onClose}
    >
      {varFlags.length > 0 && (
        <fieldset class="var-files" aria-label="Variables files">
          {varFlags.map((flag) => (
            <label key={flag} class="switch mono">
              <input type="checkbox" name={flag} defaultChecked={flags.includes(flag)} />
              {flag}
            </label>
          ))}
        </fieldset>
      )}
      {SWITCHES.map(([flag, meaning]) => (
        <label key={flag} class="labelled flag">
          <span class="switch mono">
            <input type="checkbox" name={flag} defaultChecked={flags.includes(flag)} />
            {flag}
          </span>
          {meaning}
        </label>
      ))}
      {lists.map(([name, meaning]) => (
        <label key={name} class="labelled flag">
          <span class="mono">{name}</span>
          <textarea
            class="field"
            name={name}
            rows={1}
            placeholder={meaning}
            defaultValue={flags.flatMap((flag) => valueOfFlag([flag], name) ?? []).join("\n")}
            {...VERBATIM}
          />
        </label>
      ))}
      <label class="labelled flag">
        <span class="mono">{GENERATE}</span>
        <input
          class="field"
          name={GENERATE}
          placeholder="generated.tf"
          defaultValue={valueOfFlag(flags, GENERATE)}
          {...VERBATIM}
        />
      </label>
    </FormDialog>
  );
}

function compatible(wanted: Flags): Flags {
  let flags: Flags = [];
  for (const flag of wanted) {
    const next = withFlag(flags, flag);
    const displaced = flags.find((other) => !next.includes(other));
    if (displaced) throw new Error(`\`${flag}\` cannot go with \`${displaced}\`.`);
    flags = next;
  }
  return flags;
}
