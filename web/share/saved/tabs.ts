// Which saved workspaces are open in some tab. A Web Lock ends with its tab, even one that crashes.
//
// Browsers offer locks only on secure origins. Elsewhere no other tab is seen.

const THIS_TAB = newId();

/** 96 random bits as letters and digits. */
export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");
}

/** Marks a workspace as open here, until the returned function is called. */
export function hold(id: string): () => void {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  navigator.locks?.request(`planpad ${id} ${THIS_TAB}`, { mode: "shared" }, () => released).catch(() => undefined);
  return release;
}

/** Whether another tab holds this workspace. False where the browser has no locks. */
export async function isOpenElsewhere(id: string): Promise<boolean> {
  const locks = await navigator.locks?.query().catch(() => undefined);
  return locks?.held?.some(({ name }) => name?.startsWith(`planpad ${id} `) && !name.endsWith(THIS_TAB)) ?? false;
}
