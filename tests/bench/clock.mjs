// How the benchmarks turn calls into figures.

/** Ten times the input may cost this many times as much. A sort is a little more than linear. */
export const LINEAR = 14;

export const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

/** To three significant digits. */
export const rounded = (number) => Number(number.toPrecision(3));

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of each. They take turns, so that a change in the machine's speed meets them all. */
export async function inTurns(works, { warmUp, rounds }) {
  const times = works.map(() => []);
  for (let round = -warmUp; round < rounds; round++) {
    for (const [at, work] of works.entries()) {
      const ms = await timed(() => work(round + warmUp));
      if (round >= 0) times[at].push(ms);
    }
  }
  return times.map(median);
}

/** An edit changes the file, so that nothing can be answered from the last result. */
export const withEdit = (files, path, edit) => ({ ...files, [path]: `locals { edit = ${edit} }\n${files[path]}` });

/** Throws unless the command has succeeded, since a refusal is quick. */
export function succeeded(result) {
  if (!result.ok) throw new Error(`a command failed: ${JSON.stringify(result.diagnostics[0])}`);
  return result;
}

/** The files that an apply leaves. */
export async function applied(engine, files) {
  return { ...files, ...succeeded(await engine.run({ files, args: ["apply"] })).wrote };
}
