// The version of each cloud provider that the plan follows, and a way to switch it.
import type { ProviderInUse } from "../../wasm/js/generated/types.js";
import { useStore } from "../store/index.js";
import type { Planned } from "../store/planner.js";

/** Choosing a version edits the constraints and the lock file, as someone would by hand. */
export function Versions({ planned }: { planned: Planned }) {
  const { editor, workspace, reveal } = useStore();
  function choose({ version, versions }: ProviderInUse, select: HTMLSelectElement) {
    const fix = versions.find((offered) => offered.version === select.value)?.switch;
    // The next plan shows the new version. Until then, and if the edit is refused, this one is true.
    select.value = version;
    if (fix) editor.applyFix(fix, planned.files);
  }
  return (
    <ul class="versions" aria-label="Provider versions">
      {planned.providers.map((provider) => {
        const { name, version, versions, selectedAt } = provider;
        return (
          <li key={name}>
            {selectedAt ? (
              <button
                type="button"
                class="link"
                title="Go to what selects this version"
                onClick={() => reveal(selectedAt)}
              >
                {name}
              </button>
            ) : (
              name
            )}
            {versions.length === 1 || workspace.readOnly ? (
              <span>{version}</span>
            ) : (
              <select
                class="field"
                aria-label={`Version of ${name}`}
                value={version}
                onChange={({ currentTarget }) => choose(provider, currentTarget)}
              >
                {versions.map((offered) => {
                  const isRuledOut = offered.version !== version && !offered.switch;
                  return (
                    <option key={offered.version} value={offered.version} disabled={isRuledOut}>
                      {offered.version}
                      {isRuledOut && " (edit the constraints by hand)"}
                    </option>
                  );
                })}
              </select>
            )}
          </li>
        );
      })}
    </ul>
  );
}
