// What this tab had open, so that a reload brings back its own work and not another tab's.
import { fields, list, maybe, number, text } from "./shapes.js";

/** What this tab keeps in `sessionStorage`. */
export interface Session {
  /** The ids to try for the plain address. */
  own?: string[];
  /** The ids to try for a link that was edited. */
  linked?: string[];
  /** The workspaces that this tab has shown, the latest last. */
  seen?: Seen[];
}

/** A workspace is saved under a new id each time it is opened, so the browser's history names it by a key. */
export interface Seen {
  key: string;
  /** Where to look for it, in order. */
  ids: string[];
  /** The checksum of a link that describes it, until it is edited. */
  link?: number;
}

const KEY = "planpad.tab";
/** Browsers keep about half as many entries of history. */
const SEEN_KEPT = 100;

/** Without storage, it still serves until the page closes. */
let session: Session | undefined;

/** Empty if storage is blocked or the record is damaged. */
export function recall(): Session {
  try {
    session ??= read(sessionStorage.getItem(KEY) ?? "{}");
  } catch {
    session = {};
  }
  return session;
}

/** Replaces only the fields that are given. It never throws. */
export function remember(change: Session): void {
  session = { ...recall(), ...change };
  try {
    sessionStorage.setItem(KEY, JSON.stringify(session));
  } catch {
    // A reload then opens the latest work, whichever tab it is from.
  }
}

/** Notes a workspace, in place of what was known of it. */
export function rememberSeen(workspace: Seen): void {
  const others = recall().seen?.filter(({ key }) => key !== workspace.key) ?? [];
  remember({ seen: [...others, workspace].slice(-SEEN_KEPT) });
}

function read(json: string): Session {
  const { own, linked, seen } = fields(JSON.parse(json));
  const ids = (value: unknown) => list(value, text);
  return {
    own: maybe(own, ids),
    linked: maybe(linked, ids),
    seen: maybe(seen, (all) =>
      list(all, (value) => {
        const workspace = fields(value);
        return { key: text(workspace.key), ids: ids(workspace.ids), link: maybe(workspace.link, number) };
      }),
    ),
  };
}
