// In an object that is immutable already, every change forces replacement.
const MUTABLE = { state: { immutable: false } };

/** @type {Record<string, import("./index.mjs").Seed>} */
export const KUBERNETES = {
  kubernetes_config_map: MUTABLE,
  kubernetes_config_map_v1: MUTABLE,
  kubernetes_secret: MUTABLE,
  kubernetes_secret_v1: MUTABLE,
};
