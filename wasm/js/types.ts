// The package's public types. Programs rely on them, so they only ever grow.

/** Bytes only for what is not UTF-8 text. */
export type Content = string | Uint8Array;

export interface Engine {
  /** Runs one command. It never throws for anything a user can type, and never prompts. */
  run(request: Request): Promise<Result>;
}

export interface Request {
  files: Record<string, Content>;
  /** As typed after `tofu`: `["plan", "-target=a.b"]`, `["console", "1 + 2"]`. */
  args: string[];
  /** `TF_VAR_name` and `TF_WORKSPACE`. */
  env?: Record<string, string>;
  /** For ids and random values. Fixed by default. */
  seed?: number;
  /** RFC 3339. Fixed by default. */
  now?: string;
}

export interface Result {
  ok: boolean;
  diagnostics: Diagnostic[];
  /** What a terminal would show, without colour or diagnostics. */
  text: string;
  /** What OpenTofu would not say, such as notes on mocks. */
  advice: Diagnostic[];
  /** The advice on what this answer had to leave out or cannot tell. Absent if there is nothing. */
  incomplete?: Diagnostic[];
  /** Files that changed. Null means removed. */
  wrote: Record<string, Content | null>;
  /** From a `plan` that succeeded: the shape of `tofu show -json`. An integer beyond 2^53 is a BigInt. */
  plan?: object;
  /** From `apply` and `destroy`: operations in order, a failed one included. */
  events?: { action: string; address: string }[];
  /** From `test`. */
  tests?: { file: string; run: string; status: string }[];
  /** From `why`: from the effect back to its origin. Where there are several reasons, their chains follow in turn. */
  causes?: Cause[];
}

/** One link of an explanation. */
export interface Cause {
  /** One sentence, with code between backticks. */
  message: string;
  range?: Range;
}

/** The shape of `tofu validate -json`, plus labels, hints and a fix. */
export interface Diagnostic {
  severity: "error" | "warning" | "advice";
  /** Its kind, such as `InvalidCountArgument`. Wording may change between releases, but a code never does. */
  code: string;
  /** OpenTofu's own one-line summary. */
  summary: string;
  /** Code stands between backticks here, in hints, in labels and in a fix's title. */
  detail: string;
  /** The instance concerned, such as `aws_subnet.a[1]`. */
  address?: string;
  range?: Range;
  /** Other places that explain this one. */
  labels: { message: string; range: Range }[];
  hints: string[];
  /** Present only where there is one right way to mend the text. */
  fix?: Fix;
}

export interface Fix {
  title: string;
  edits: Edit[];
}

/** Puts `text` in the place of `range`. */
export interface Edit {
  range: Range;
  text: string;
}

export interface Range {
  /** A path in the workspace, or a name in angle brackets such as `<console-input>`. */
  filename: string;
  start: Position;
  end: Position;
}

export interface Position {
  /** From 1. */
  line: number;
  /** From 1, in grapheme clusters. */
  column: number;
  byte: number;
  /** The offset in the file as a JavaScript string. */
  utf16: number;
}
