/** @type {Record<string, import("./index.mjs").Seed>} */
export const GOOGLE = {};
