// The panels of the right half. An entry here gives one its tab, and its name in links and in `<plan-pad panel>`.
import type { ComponentType } from "preact";
import { PlanPanel } from "../plan/PlanPanel.js";
import { CloudPanel } from "../world/CloudPanel.js";
import { StatePanel } from "../world/StatePanel.js";
import { ConsolePanel } from "./ConsolePanel.js";
import { onDemand } from "./onDemand.js";

/** What every panel is given. It gets the rest from `useStore`. */
export interface PanelProps {
  /** A hidden panel keeps its state, and should do no work. */
  visible: boolean;
}

/** In the order of their tabs. */
export const PANELS: Record<string, ComponentType<PanelProps>> = {
  Plan: PlanPanel,
  Graph: onDemand(async () => (await import("../graph/GraphPanel.js")).GraphPanel, "empty"),
  State: StatePanel,
  Cloud: CloudPanel,
  Console: ConsolePanel,
};

/** `graph` becomes `Graph`. */
export function panelName(attribute: string | undefined): string | undefined {
  return Object.keys(PANELS).find((name) => name.toLowerCase() === attribute?.toLowerCase());
}
