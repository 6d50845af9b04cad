// Each entry is `"topic.name": (argument: A) => Answer`.
export type ExplainQueries = Record<never, never>;
