// The list of a workspace's root modules, beside the active options. Loaded on demand.
import { isConfiguration } from "../files/paths.js";
import { rootOf } from "../store/flags.js";
import { useStore } from "../store/index.js";
import { count } from "../words.js";
import { ORIGIN_FILE, readOrigin } from "./origin.js";
import { enterRoot, pathsOfRoot } from "./roots.js";
import { useRootFiles } from "./useRootFiles.js";

const collator = new Intl.Collator("en", { numeric: true });

/** A root whose files have not been opened yet gets them first, after asking if they come from another host. */
export function RootPicker() {
  const store = useStore();
  const { workspace, planner } = store;
  const { shown, get } = useRootFiles();
  const current = rootOf(planner.flags.value);
  const folders = [...new Set([current, ...store.roots.value.map(({ folder }) => folder)])].sort(collator.compare);
  const choose = (root: string) => {
    const origin = readOrigin(workspace.contents.value.get(ORIGIN_FILE));
    if (!origin || pathsOfRoot(workspace.paths.value, root).some(isConfiguration)) enterRoot(store, root);
    else get(origin, root);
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
