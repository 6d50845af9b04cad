// The dialects by name, for code that runs before the engine has loaded.
import { DIALECTS } from "./generated/names.js";
import type { Dialect } from "./types.js";

export { DIALECTS };

/** Of a request, a link or saved work that names none. */
export const DEFAULT_DIALECT: Dialect = "opentofu";

/** The default first. */
export const DIALECT_IDS = Object.keys(DIALECTS) as Dialect[];

/** Whether `name` is that of a dialect, as a flag, an attribute or the notation gives it. */
export function isDialect(name: unknown): name is Dialect {
  return DIALECT_IDS.includes(name as Dialect);
}

/** The dialect of that name. Throws a sentence for the user if there is none. */
export function dialectNamed(name: string): Dialect {
  if (isDialect(name)) return name;
  const shown = name.slice(0, 40).replaceAll("`", "'");
  throw new Error(`\`${shown}\` is not a dialect. Write \`${DIALECT_IDS.join("` or `")}\`.`);
}

/** The dialect that `dialect` is compared with. */
export function otherDialect(dialect: Dialect): Dialect {
  return DIALECT_IDS.find((other) => other !== dialect) ?? dialect;
}

/** The product and its minor release, such as `OpenTofu 1.11`. */
export function releaseOf(dialect: Dialect): string {
  const { product, version } = DIALECTS[dialect];
  return `${product} ${version.split(".", 2).join(".")}`;
}
