// Runs the engine off the page's thread. It holds nothing that the page cannot send again.
import type { CompiledEngine } from "../../wasm/js/parts.js";
import { digestOf } from "../../wasm/js/scenario/checksum.js";
import { openSession, type Session } from "../../wasm/js/session.js";
import type { Content } from "../../wasm/js/types.js";
import { announceTables } from "../offline/tables.js";
import { serve } from "../task-worker.js";
import { fetchPart } from "./fetch-part.js";
import type { Calls, Message } from "./protocol.js";

const files = new Map<string, Content>();
let engine: CompiledEngine | undefined;
let calls: Calls | undefined;

serve(answer);
announceTables();

async function answer(message: Message): Promise<unknown> {
  if ("engine" in message) {
    engine = message.engine;
    calls = withFiles(await openSession(engine, undefined, fetchPart));
    return undefined;
  }
  if (!engine || !calls) throw new Error("the engine has not been started");
  if ("parts" in message) {
    engine.parts = message.parts;
    return undefined;
  }
  for (const [path, content] of message.changes) {
    if (content === null) files.delete(path);
    else files.set(path, content);
  }
  return calls[message.method](message.argument as never);
}

function withFiles(session: Session): Calls {
  return {
    ...session,
    run: (command) => session.run({ ...command, files: Object.fromEntries(files) }),
    async step(command) {
      const result = await session.run({ ...command, page: true, files: Object.fromEntries(files) });
      delete result.plan;
      return { ...result, digest: digestOf(result) };
    },
    async readPlan(text) {
      const reading = await session.ask(["plan.read", text]);
      const entries = "plan" in reading ? reading.plan.entries : [];
      const diffs = entries.map(({ lines }) => JSON.stringify(lines ?? []));
      for (const entry of entries) entry.lines = undefined;
      return { reading, diffs };
    },
    survey: async (scenario) => (await import("../share/minimising.js")).survey(session, scenario),
    shrink: async (task) => (await import("../share/minimising.js")).shrink(session, task),
    analyze: (command) => session.analyze({ ...command, files: Object.fromEntries(files) }),
  };
}
