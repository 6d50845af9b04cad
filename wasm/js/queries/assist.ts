// What the editor asks. Each entry is `"topic.name": (argument: A) => Answer`.

export type AssistQueries = {
  /** Every function, those of providers included, with each group's together. It needs no analysis. */
  "assist.functions": (argument: null) => FunctionDocs[];
};

export interface FunctionDocs {
  /** As it is called: `join`, `provider::time::rfc3339_parse`. */
  name: string;
  /** `Strings`, `Provider time`. */
  group: string;
  /** `join(separator string, lists... list(string)) string` */
  signature: string;
  parameters: { name: string; type: string; variadic: boolean; docs: string }[];
  /** Paragraphs with a blank line between them, the first a summary. Code stands between backticks. */
  docs: string;
  /** `result` is what the console prints. Examples of file functions read files that a workspace may lack. */
  examples: { expression: string; result: string }[];
}
