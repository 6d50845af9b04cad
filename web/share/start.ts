// Makes the playground's store.
import type { Store } from "../store/index.js";
import { playground } from "./playground.js";

/** Resolves once the store holds the link in the address, or else the visitor's saved work. It needs no engine. */
export async function startPlayground(): Promise<Store> {
  await playground().start();
  return playground().store;
}
