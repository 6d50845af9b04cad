// Runs the engine off the page's thread. It holds nothing that the page cannot send again.
import { digestOf } from "../../wasm/js/scenario/checksum.js";
import { openSession, type Session } from "../../wasm/js/session.js";
import type { Content } from "../../wasm/js/types.js";
import { announceTables } from "../offline/tables.js";
import { serve } from "../task-worker.js";
import type { Calls, Message } from "./protocol.js";

const files = new Map<string, Content>();
let calls: Calls | undefined;

serve(answer);
announceTables();

async function answer(message: Message): Promise<unknown> {
  if ("module" in message) {
    calls = withFiles(await openSession(message.module));
    return undefined;
  }
  if (!calls) throw new Error("the engine has not been started");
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
    survey: async (scenario) => (await import("../share/minimising.js")).survey(session, scenario),
    shrink: async (task) => (await import("../share/minimising.js")).shrink(session, task),
    analyze: (command) => session.analyze({ ...command, files: Object.fromEntries(files) }),
  };
}
