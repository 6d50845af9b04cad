import type { Store } from "../store/index.js";

export function installInspect(_store: Store): void {}
