import type { Store } from "../store/index.js";

export function installAssist(_store: Store): void {}
