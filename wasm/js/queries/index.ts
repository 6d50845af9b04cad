// What `Session.ask` answers. Each query is a function type from its argument to its answer, both JSON.
import type { AssistQueries } from "./assist.js";
import type { CloudQueries } from "./cloud.js";
import type { ExplainQueries } from "./explain.js";
import type { InspectQueries } from "./inspect.js";
import type { ShareQueries } from "./share.js";

type Queries = AssistQueries & CloudQueries & ExplainQueries & InspectQueries & ShareQueries;

export type QueryName = keyof Queries;
export type QueryArgument<N extends QueryName> = Queries[N] extends (argument: infer A) => unknown ? A : never;
export type QueryAnswer<N extends QueryName> = Queries[N] extends (argument: never) => infer R ? R : never;
