// What this tab had open, so that a reload brings back its own work and not another tab's.
import { fields, flag, list, maybe, number, text } from "./shapes.js";

export interface Session {
  /** The ids to try for the plain address. */
  own?: string[];
  /** The ids to try for a link that was edited. */
  linked?: string[];
  /** The checksum of the latest link in the address, the ids of the work that it described, and whether it still does. */
  shared?: { checksum: number; ids: string[]; current: boolean };
}

const KEY = "planpad.tab";

/** Without storage, it still serves until the page closes. */
let session: Session | undefined;

export function recall(): Session {
  try {
    session ??= read(sessionStorage.getItem(KEY) ?? "{}");
  } catch {
    session = {};
  }
  return session;
}

export function remember(change: Session): void {
  session = { ...recall(), ...change };
  try {
    sessionStorage.setItem(KEY, JSON.stringify(session));
  } catch {
    // A reload then opens the latest work, whichever tab it is from.
  }
}

function read(json: string): Session {
  const { own, linked, shared } = fields(JSON.parse(json));
  const ids = (value: unknown) => list(value, text);
  return {
    own: maybe(own, ids),
    linked: maybe(linked, ids),
    shared: maybe(shared, (value) => {
      const own = fields(value);
      return { checksum: number(own.checksum), ids: ids(own.ids), current: flag(own.current) };
    }),
  };
}
