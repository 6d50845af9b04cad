// What the Import dialog proposes and refuses.
import type { World } from "../../wasm/js/generated/types.js";
import { withoutKeys } from "../plan/cursor.js";
import type { Planned } from "../store/planner.js";

/** Why nothing can be imported to `address`, if that is so. */
export function importProblem(address: string, { objects, importTargets }: World): string | undefined {
  if (objects.some((object) => object.address === address && !object.deposed)) {
    return `The state already has an object at \`${address}\`. Give another address.`;
  }
  if (importTargets.includes(address))
    return `An \`import\` block already aims at \`${address}\`. Give another address.`;
  return undefined;
}

/** The instances of `type` that the plan would create, and that an import could take the place of. */
export function waitingAddresses(type: string, world: World, planned: Planned | undefined): string[] {
  const creates = planned?.entries.filter(({ action }) => action === "create") ?? [];
  const ofType = creates.filter(({ address }) => withoutKeys(address).split(".").at(-2) === type);
  return ofType.map(({ address }) => address).filter((address) => !importProblem(address, world));
}

/** An address of `type` that no block, object or import has. */
export function unusedAddress(type: string, world: World, planned: Planned | undefined): string {
  const stored = world.objects.map(({ address }) => address);
  const taken = new Set([...(planned?.resources ?? []), ...stored, ...world.importTargets].map(withoutKeys));
  let address = `${type}.imported`;
  for (let n = 2; taken.has(address); n++) address = `${type}.imported_${n}`;
  return address;
}
