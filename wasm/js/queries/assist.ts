// Each entry is `"topic.name": (argument: A) => Answer`.
export type AssistQueries = Record<never, never>;
