// The package's public types. Programs rely on them, so they only ever grow.
import type { Dialect, Response } from "./generated/types.js";

export type { Cause, Comparison, Diagnostic, Dialect, Edit, Fix, Position, Range } from "./generated/types.js";

/** Bytes only for what is not UTF-8 text. */
export type Content = string | Uint8Array;

/** How an engine reaches what lies outside it. */
export interface Options {
  /** For other hosts. Only `init` and `get` call it. The default is the global `fetch`. */
  fetch?: typeof fetch;
  /** The base address of a mirror. `https://HOST/PATH` is then asked as `MIRROR/HOST/PATH`. */
  mirror?: string;
  /** Called as the files of a module arrive. */
  onProgress?: (progress: Progress) => void;
  /** The folder that holds `engine.wasm` and `tables/`. The default is that of the package's script. */
  assets?: string | URL;
}

/** How many of the files that are being read have arrived. */
export interface Progress {
  /** Such as `terraform-aws-modules/vpc/aws 5.21.0`. */
  what: string;
  done: number;
  total: number;
}

/** What `load` gives. Equal requests get equal results, except for what `init` and `get` download. */
export interface Engine {
  /** Runs one command. It never throws for anything a user can type, and never prompts. */
  run(request: Request): Promise<Result>;
}

/** One command, with all that it can see. The engine reads nothing else. */
export interface Request {
  files: Record<string, Content>;
  /** As typed after `tofu`: `["plan", "-target=a.b"]`, `["-chdir=envs/dev", "console", "1 + 2"]`. */
  args: string[];
  /** The tool to answer as. `"opentofu"` by default. */
  dialect?: Dialect;
  /** `TF_VAR_name` and `TF_WORKSPACE`. */
  env?: Record<string, string>;
  /** For ids and random values. Fixed by default. */
  seed?: number;
  /** RFC 3339. Fixed by default. */
  now?: string;
}

/** The engine's answer has more, which is for the page and the command line alone. */
type PublicField =
  "ok" | "diagnostics" | "text" | "conclusion" | "advice" | "incomplete" | "events" | "tests" | "causes" | "comparison";

/** What a command printed and wrote. To go on from it, merge `wrote` into the next request's files. */
export interface Result extends Pick<Response, PublicField> {
  /** Files that changed. Null means removed. */
  wrote: Record<string, Content | null>;
  /** From a `plan` that succeeded: the shape of `tofu show -json`. An integer beyond 2^53 is a BigInt. */
  plan?: object;
}
