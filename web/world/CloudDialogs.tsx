// The forms of the Cloud tab.
import { useSignal, useSignalEffect } from "@preact/signals";
import type { CloudEdit, CloudFailure, CloudObject, World } from "../../wasm/js/generated/types.js";
import { pathProblem } from "../files/paths.js";
import { GENERATE, pathInRoot, rootOf, withFlag } from "../store/flags.js";
import { useStore } from "../store/index.js";
import { Field, FormDialog } from "../ui/FormDialog.js";
import { VERBATIM } from "../ui/ModalForm.js";
import { importProblem, unusedAddress, waitingAddresses } from "./imports.js";

const IMPORTS_FILE = "imports.tf";

const FAILURES: Record<string, Omit<CloudFailure, "address">> = {
  create: { action: "create" },
  "create, after the object exists": { action: "create", partial: true },
  update: { action: "update" },
  delete: { action: "delete" },
};

interface Closable {
  onClose(): void;
}

/** Makes an edit to the cloud, and throws the engine's refusal for the dialog to show. */
function useCloudEdit() {
  const { runner } = useStore();
  return async (label: string, edit: CloudEdit) => {
    const refusal = await runner.editCloud(label, edit);
    if (refusal) throw new Error(refusal);
  };
}

/** Changes an object's attributes in the cloud alone, which causes drift. */
export function EditObject({ object: { type, key, attributes }, onClose }: { object: CloudObject } & Closable) {
  const edit = useCloudEdit();
  const submit = (field: (name: string) => string) =>
    edit("cloud edit", { changeObject: { type, key, attributes: field("Attributes") } });
  return (
    <FormDialog
      title={`${type} ${key}`}
      help="As if someone changed it by hand. The next plan sees the drift."
      verb="Save"
      onSubmit={submit}
      onClose={onClose}
    >
      <AttributesField initial={attributes} />
    </FormDialog>
  );
}

/** States more about an object that is only taken to exist. */
export function EditInvented({ object: { type, key, attributes }, onClose }: { object: CloudObject } & Closable) {
  const edit = useCloudEdit();
  const submit = (field: (name: string) => string) =>
    edit("cloud edit", { changeInvented: { type, key, attributes: field("Attributes") } });
  return (
    <FormDialog
      title={`${type} ${key}`}
      help="Data sources that find it give what you write here, and make up the rest."
      verb="Save"
      onSubmit={submit}
      onClose={onClose}
    >
      <AttributesField initial={attributes} />
    </FormDialog>
  );
}

/** Adds an object that the state does not know, so that it can be imported. */
export function AddObject({ world, onClose }: { world: World } & Closable) {
  const edit = useCloudEdit();
  const submit = (field: (name: string) => string) => {
    const [type, key] = [field("Type").trim(), field("Id").trim()];
    if (!key) throw new Error("Give the id that an import will ask for.");
    return edit("cloud add", { addObject: { type, key, attributes: field("Attributes") } });
  };
  return (
    <FormDialog
      title="Add an object"
      help="It exists without the state knowing, until you import it. The import fills in what you leave out."
      verb="Add"
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label="Type" placeholder="aws_vpc" suggestions={world.declaredTypes} />
      <Field label="Id" placeholder="vpc-0a1b2c3d" />
      <AttributesField initial="{}" />
    </FormDialog>
  );
}

/** Writes an `import` block, and turns on generation if no resource has its address. */
export function ImportObject({
  object: { type, key: id },
  world,
  onClose,
}: { object: CloudObject; world: World } & Closable) {
  const { workspace, planner, editor, engine, showPanel } = useStore();
  const planned = planner.planned.peek();
  const root = rootOf(planner.flags.peek());
  const importsPath = pathInRoot(root, IMPORTS_FILE);
  const waiting = waitingAddresses(type, world);
  const initial = waiting[0] ?? unusedAddress(type, world);
  const address = useSignal(initial);
  const preview = useSignal("");
  const write = () => engine.ask("snippet.import", { address: address.value, id });
  // Answers come in order. While the address is half typed, the last block that made sense stays.
  useSignalEffect(() => {
    write().then(
      (block) => block && (preview.value = block.text),
      () => undefined,
    );
  });
  const submit = async () => {
    const block = await write();
    if (!block) throw new Error(`Give an address such as \`${type}.main\`.`);
    const taken = importProblem(block.address, world);
    if (taken) throw new Error(taken);
    const old = workspace.contents.value.get(importsPath);
    const problem = typeof old !== "string" && workspace.create(importsPath);
    if (problem) throw new Error(problem);
    editor.rewrite(importsPath, old ? `${old}\n${block.text}` : block.text);
    workspace.active.value = importsPath;
    if (!planned?.resources.includes(block.resource)) {
      let path = "generated.tf";
      for (let n = 2; pathProblem(pathInRoot(root, path), workspace.paths.value); n++) path = `generated-${n}.tf`;
      planner.flags.value = withFlag(planner.flags.value, `${GENERATE}=${path}`);
    }
    showPanel("Plan");
  };
  return (
    <FormDialog
      title={`Import ${id}`}
      help={`If no block has this address, \`${GENERATE}\` is turned on to write one.`}
      verb={`Add to ${IMPORTS_FILE}`}
      onSubmit={submit}
      onClose={onClose}
    >
      <div onInput={({ target }) => target instanceof HTMLInputElement && (address.value = target.value.trim())}>
        <Field label="Address" initial={initial} suggestions={waiting} />
      </div>
      <pre class="field">{preview.value}</pre>
    </FormDialog>
  );
}

/** Replaces the invented result of a data source. */
export function EditData({ address, shown, onClose }: { address: string; shown: string } & Closable) {
  const edit = useCloudEdit();
  const submit = (field: (name: string) => string) =>
    edit("cloud data", { changeData: { address, attributes: field("Attributes") } });
  return (
    <FormDialog
      title={address}
      help="What you change replaces the invented value from now on."
      verb="Save"
      onSubmit={submit}
      onClose={onClose}
    >
      <AttributesField initial={shown} />
    </FormDialog>
  );
}

/** Makes the next create, update or delete of one instance fail. */
export function AddFailure({ world, onClose }: { world: World } & Closable) {
  const { planner } = useStore();
  const edit = useCloudEdit();
  const planned =
    planner.planned.peek()?.entries.filter(({ kind, action }) => kind === "resource" && action !== "read") ?? [];
  const addresses = [...planned, ...world.objects.filter(({ mode }) => mode === "managed")].map(
    ({ address }) => address,
  );
  const submit = (field: (name: string) => string) => {
    const address = field("Instance").trim();
    const failure: CloudFailure = { address, action: "create", ...FAILURES[field("Operation")] };
    return edit("cloud failure", { addFailure: failure });
  };
  return (
    <FormDialog
      title="Make an operation fail"
      help="It fails once, with any provider. A create that fails after the object exists leaves it tainted."
      verb="Add"
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label="Instance" placeholder={addresses[0]} suggestions={addresses} />
      <label class="labelled">
        Operation
        <select class="field" name="Operation">
          {Object.keys(FAILURES).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
    </FormDialog>
  );
}

/** Moves the clock to a typed time, as a step of the timeline. */
export function SetClock({ onClose }: Closable) {
  const { runner, planner } = useStore();
  const submit = (field: (name: string) => string) => {
    const now = field("Time").trim();
    // `Date` reads 30 February as a day in March, so a time is valid only if it prints back the same.
    if (!/^\d{4}-/.test(now) || new Date(now).toJSON() !== now.replace(/Z$/, ".000Z")) {
      throw new Error("Give a time in UTC, such as `2026-03-01T12:00:00Z`.");
    }
    runner.moveClock(() => now);
  };
  return (
    <FormDialog
      title="Set the clock"
      help="`timestamp()`, `plantimestamp()` and the `time` provider read it."
      verb="Set"
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label="Time" initial={planner.now.peek()} />
    </FormDialog>
  );
}

function AttributesField({ initial: text }: { initial: string }) {
  const rows = Math.min(18, Math.max(4, text.split("\n").length + 1));
  return (
    <textarea class="field" name="Attributes" aria-label="Attributes" rows={rows} defaultValue={text} {...VERBATIM} />
  );
}
