// What the Import dialog proposes and refuses.
import type { World } from "../../wasm/js/generated/types.js";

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
export function waitingAddresses(type: string, world: World): string[] {
  const ofType = world.creations.filter((creation) => creation.type === type);
  return ofType.map(({ address }) => address).filter((address) => !importProblem(address, world));
}

/** An address of `type` that no block, object or import has. */
export function unusedAddress(type: string, world: World): string {
  const taken = new Set(world.usedResources);
  let address = `${type}.imported`;
  for (let n = 2; taken.has(address); n++) address = `${type}.imported_${n}`;
  return address;
}
