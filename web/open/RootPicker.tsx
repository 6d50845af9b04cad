// The list of a workspace's root modules, beside the active options. Loaded on demand.
import { isConfiguration } from "../files/paths.js";
import { useLazyDialog } from "../share/useLazyDialog.js";
import { rootOf } from "../store/flags.js";
import { useStore } from "../store/index.js";
import { count, messageOf } from "../words.js";
import { ORIGIN_FILE, readOrigin } from "./origin.js";
import { heldSources } from "./project.js";
import { addRoot, enterRoot, pathsOfRoot } from "./roots.js";

const collator = new Intl.Collator("en", { numeric: true });

/** A root whose files have not been opened yet gets them first, after asking if they come from another host. */
export function RootPicker() {
  const store = useStore();
  const { workspace, planner, notices } = store;
  const { shown, open } = useLazyDialog();
  const current = rootOf(planner.flags.value);
  const folders = [...new Set([current, ...store.roots.value.map(({ folder }) => folder)])].sort(collator.compare);
  const choose = (root: string) => {
    const origin = readOrigin(workspace.contents.value.get(ORIGIN_FILE));
    if (!origin || pathsOfRoot(workspace.paths.value, root).some(isConfiguration)) return enterRoot(store, root);
    const { name, ref } = origin;
    const source = heldSources.get(name);
    if (source) {
      addRoot(store, source, root).catch((error) => notices.fail(`\`${root}\` was not opened: ${messageOf(error)}`));
    } else if (ref === undefined) {
      notices.fail(`The files of \`${root}\` were not opened. Open the folder or the zip again to get them.`);
    } else {
      open(async (close) => {
        const { RootDialog } = await import("./AddressDialog.js");
        return <RootDialog name={name} tag={ref} root={root} onClose={close} />;
      });
    }
  };
  return (
    <>
      <label class="root-picker" title="The folder that is planned, as with -chdir. Each has its own state.">
        Root module
        <select
          class="field"
          value={current}
          onChange={({ currentTarget }) => {
            const root = currentTarget.value;
            // It shows the new root only once the plan is of that one.
            currentTarget.value = current;
            choose(root);
          }}
        >
          {folders.map((folder) => (
            <option key={folder} value={folder}>
              {folder === "." ? ". (the top folder)" : folder}
            </option>
          ))}
        </select>
      </label>
      {folders.length > 1 && <span class="roomy root-count">{count(folders.length, "root")}, one cloud</span>}
      {shown}
    </>
  );
}
