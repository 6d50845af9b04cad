// Measures which types of id the functions of azurerm know. `src/hooks/azurerm_functions.rs` reads the list.
import { textsIn } from "./binary.mjs";

const USUAL_START = "subscriptions/resourceGroups/providers/";
const SCOPE = "/subscriptions/0/resourcegroups/Scope";

/**
 * The provider prints each type of id with a format string, so those in its binary are the candidates.
 * @param {import("../plugin.mjs").Plugin} plugin
 * @param {string} binary
 */
export async function azureIdTypes(plugin, binary) {
  const formats = textsIn(binary, (text) => /^\/(subscriptions|providers|%s\/providers)\/[\w./%-]*%s$/.test(text));
  const types = new Set();
  for (const format of new Set(formats.map((text) => text.toLowerCase()))) {
    const isScoped = format.startsWith("/%s");
    const id = (isScoped ? SCOPE : "") + format.slice(isScoped ? 3 : 0).replaceAll("%s", "Name");
    const { result } = await plugin.callFunction("normalise_resource_id", [id]);
    if (typeof result !== "string" || result.toLowerCase() !== id.toLowerCase()) continue;
    const segments = result.slice(isScoped ? SCOPE.length + 1 : 1).split("/");
    const keys = segments.filter((_, at) => at % 2 === 0 || segments[at - 1] === "providers").join("/");
    // The function finds a type by its keys alone, so one with a fixed name in it answers for no id.
    if (segments.some((segment, at) => at % 2 === 1 && segments[at - 1] !== "providers" && segment !== "Name"))
      continue;
    types.add(
      isScoped ? `${result.startsWith(SCOPE) ? "^" : "*"}/${keys}` : keys.replace(new RegExp(`^${USUAL_START}`), "~"),
    );
  }
  return [...types].sort().join(" ");
}
