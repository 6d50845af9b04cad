// First visits over a slow line: the time and the bytes up to the first live answer.
import { kilobytes, startColdSite, VISITS } from "../browser/cold.ts";

/** Lighthouse's slow 4G, and an ordinary one. */
const LINES = {
  "1.6 Mbit/s, s": { bitsPerSecond: 1.6e6, latencyMs: 150 },
  "9 Mbit/s, s": { bitsPerSecond: 9e6, latencyMs: 60 },
};

export async function firstPlan() {
  const site = await startColdSite();
  const rows = {};
  for (const [name, address] of Object.entries(VISITS)) {
    // This visit also has the host compress the files, which would slow the timed ones.
    const { rest, tables } = kilobytes(await site.visit(address));
    rows[name] = { kB: rest, "tables, kB": tables };
    for (const [column, line] of Object.entries(LINES)) {
      const { seconds, secondsToText } = await site.visit(address, line);
      rows[name][column] = Number(seconds.toFixed(1));
      if (secondsToText) rows[name][`as text, ${column}`] = Number(secondsToText.toFixed(1));
    }
  }
  await site.stop();
  return rows;
}
