// What a visitor does first. The functions that this runs make up the first part of the engine.
import { CATALOG, createGlue } from "#glue";
import { DEFAULT_DIALECT } from "../wasm/js/dialect.js";
import { recoveringSession } from "../wasm/js/recover.js";
import type { Content } from "../wasm/js/types.js";
import { EXAMPLE } from "../web/example.js";

/** Gives the memory of the instance that did it. */
export async function firstVisit(module: WebAssembly.Module): Promise<WebAssembly.Memory> {
  const glue = createGlue();
  const { memory } = glue.initSync({ module }) as { memory: WebAssembly.Memory };
  const unexpected = () => {
    throw new Error("the first visit must neither crash nor need a table");
  };
  const session = recoveringSession(new glue.Workspace(CATALOG), unexpected, unexpected);
  const command = { env: {}, now: "2026-01-01T00:00:00Z", seed: 0, dialect: DEFAULT_DIALECT };

  async function show(files: Record<string, Content>): Promise<void> {
    const { entries } = await session.analyze({ ...command, files, args: ["plan"] });
    session.diffs([...entries.keys()]);
    // What the page asks by itself after each plan.
    await session.ask(["inspect.inline", { path: "main.tf" }]);
    await session.ask(["explain.block", ["main.tf", 0]]);
  }

  const text = EXAMPLE["main.tf"] ?? "";
  await show(EXAMPLE);
  // Text that is being typed is broken in most of the ways that a cut-off one is.
  for (let end = 0; end < text.length; end += 3) await show({ "main.tf": text.slice(0, end) });
  return memory;
}
