// Reads the longest task of each action from a Chromium trace.

/** The tasks of every thread, and the page's own marks. */
export const CATEGORIES = ["disabled-by-default-devtools.timeline", "blink.user_timing"];
/** What the Performance panel of DevTools needs besides, to show what a task did. They slow the page. */
export const DETAILS = ["devtools.timeline", "v8.execute", "disabled-by-default-v8.cpu_profiler"];

/** By name, the most CPU time in milliseconds that a task of the page took between the marks `> NAME` and `< NAME`. */
export function longestTasks({ traceEvents }) {
  const marks = new Map(traceEvents.filter(({ name }) => /^[<>] /.test(name)).map((mark) => [mark.name, mark]));
  const threads = new Set([...marks.values()].map(({ pid, tid }) => `${pid} ${tid}`));
  const tasks = traceEvents.filter(({ name, pid, tid }) => name === "RunTask" && threads.has(`${pid} ${tid}`));
  const longest = new Map();
  for (const [mark, { ts: from }] of marks) {
    const to = marks.get(mark.replace(">", "<"))?.ts;
    if (!mark.startsWith(">") || to === undefined) continue;
    const during = tasks.filter(({ ts, tdur }) => tdur !== undefined && ts >= from && ts <= to);
    if (!during.length) throw new Error(`the trace has no task with a thread time after ${mark}`);
    longest.set(mark.slice(2), during.reduce((most, { tdur }) => Math.max(most, tdur), 0) / 1000);
  }
  return longest;
}
