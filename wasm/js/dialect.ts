// The dialects by name, for code that runs before the engine has loaded.
import type { Dialect } from "./types.js";

/** Of a request, a link or saved work that names none. */
export const DEFAULT_DIALECT: Dialect = "opentofu";

/** Whether `name` is that of a dialect, as a flag, an attribute or the notation gives it. */
export function isDialect(name: unknown): name is Dialect {
  return name === "opentofu" || name === "terraform";
}
