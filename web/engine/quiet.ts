// Tells when the engine has first had nothing to do for a while. Downloads that no answer needs wait for that.

const QUIET_MS = 1000;

let calls = 0;
let timer: ReturnType<typeof setTimeout> | undefined;
let announce = () => {};

/** Resolves once, a second after an answer that no other call has followed. */
export const firstQuiet = new Promise<void>((resolve) => (announce = resolve));

/** Counts `call` as work, with whatever it downloads. */
export async function asWork<T>(call: Promise<T>): Promise<T> {
  calls++;
  clearTimeout(timer);
  const answer = await call.finally(() => calls--);
  if (calls === 0) timer = setTimeout(announce, QUIET_MS);
  return answer;
}
