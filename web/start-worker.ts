// Starts a worker from a script of the site, also in a page on another origin, or in one that requires Trusted Types.

interface Policy {
  createScriptURL(address: string): string;
}

/** The browser has no Trusted Types if this is undefined, and the page refuses our policy if it is null. */
let policy: Policy | null | undefined;

/** A browser starts no worker from another origin, but lets one of this origin import it. */
export function startWorker(script: URL, name?: string): Worker {
  if (script.origin === origin) return workerAt(script.href, name);
  return workerWith(`import ${JSON.stringify(script.href)};`);
}

/** Throws if the page requires Trusted Types and does not allow a policy named `planpad`. */
export function checkWorkersMayStart(): void {
  if (ownPolicy() === null) workerWith("").terminate();
}

function workerWith(source: string): Worker {
  return workerAt(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
}

function workerAt(address: string, name?: string): Worker {
  return new Worker(ownPolicy()?.createScriptURL(address) ?? address, { type: "module", name });
}

/** It never leaves this file, so it vouches only for the addresses above. */
function ownPolicy(): Policy | null | undefined {
  const { trustedTypes } = globalThis as { trustedTypes?: { createPolicy(name: string, rules: Policy): Policy } };
  try {
    if (policy === undefined) policy = trustedTypes?.createPolicy("planpad", { createScriptURL: (address) => address });
  } catch {
    policy = null;
  }
  return policy;
}
