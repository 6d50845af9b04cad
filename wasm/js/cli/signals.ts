// Lets a write finish before Ctrl+C, or a request to terminate, ends the program.
import { setImmediate as nextTurn } from "node:timers/promises";

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs `work` to its end. A signal that came meanwhile then takes its usual effect. */
export async function uninterrupted<T>(work: () => T): Promise<T> {
  let received: NodeJS.Signals | undefined;
  const hold = (signal: NodeJS.Signals) => (received = signal);
  for (const signal of ENDING_SIGNALS) process.on(signal, hold);
  try {
    return work();
  } finally {
    // Node hands out signals once in each turn of its loop, and the first wait may end within the present turn.
    await nextTurn();
    await nextTurn();
    for (const signal of ENDING_SIGNALS) process.off(signal, hold);
    if (received) process.kill(process.pid, received);
  }
}
