// Each entry is `"topic.name": (argument: A) => Answer`.
export type RewriteQueries = Record<never, never>;
