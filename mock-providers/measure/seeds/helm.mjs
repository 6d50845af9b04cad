import { fileURLToPath } from "node:url";

/** A plan loads the chart, so every probe names one on the disk. */
const CHART = fileURLToPath(new URL("chart", import.meta.url));

/** @type {Record<string, import("./index.mjs").Seed>} */
export const HELM = {
  helm_release: {
    set: { chart: CHART },
    fill: { version: "0.1.0", repository: "", verify: false, lint: false },
    state: { chart: `${CHART}/.` },
    derived: ["version"],
  },
};
