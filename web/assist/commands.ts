// The editor's commands, with their titles and keys.

export const IS_MAC = /Mac|iP(hone|ad)/.test(navigator.platform);

/** The first key is the one that is shown. macOS often takes Ctrl+Space and the function keys for itself. */
export const KEYS = {
  complete: { title: "Suggest", keys: ["Ctrl-Space", ...(IS_MAC ? ["Alt-Escape"] : [])], edits: true },
  signature: { title: "Show parameters", keys: ["Ctrl-Shift-Space"], edits: false },
  docs: { title: "Show docs", keys: ["F1"], edits: false },
  definition: { title: "Go to definition", keys: ["F12", "Mod-F12"], edits: false },
  references: { title: "Find references", keys: ["Shift-F12"], edits: false },
  rename: { title: "Rename symbol", keys: ["F2"], edits: true },
};

export type Command = keyof typeof KEYS;

/** The command's key as people write it, such as `Shift+F12`. */
export function keyOf(command: Command): string {
  return (KEYS[command].keys[0] ?? "").replaceAll("-", "+");
}
