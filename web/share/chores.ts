// The page's side of the worker that makes links and exports.
import { startWorker } from "../start-worker.js";
import { TaskWorker } from "../task-worker.js";
import type { ChoreReply, Chores } from "./chores-worker.js";

/** The first chore includes a download, and the largest workspace takes a while to pack. */
const SECONDS = 120;

let worker: TaskWorker | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Starts the worker ahead of its first chore, so that it loads while the engine is busy. */
export function readyForChores(): TaskWorker {
  if (!worker?.alive) worker = new TaskWorker(startWorker(new URL("./chores-worker.js", import.meta.url), "chores"));
  return worker;
}

/** Calls the named function in the worker, after the calls that are already waiting. Throws what the user should read. */
export function chore<Name extends keyof Chores>(
  name: Name,
  ...given: Parameters<Chores[Name]>
): Promise<Awaited<ReturnType<Chores[Name]>>> {
  const asked = queue.then(async () => {
    const reply = (await readyForChores().ask([name, given], SECONDS)) as ChoreReply;
    if ("refusal" in reply) throw new Error(reply.refusal);
    return reply.done as never;
  });
  queue = asked.catch(() => undefined);
  return asked;
}
