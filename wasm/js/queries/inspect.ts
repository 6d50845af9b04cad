// Each entry is `"topic.name": (argument: A) => Answer`.
export type InspectQueries = Record<never, never>;
