// What `-help` prints. A command's flags come from the tables of the manual, so the two cannot differ.
import ownManual from "../../../docs/cli.md";
import sharedManual from "../../../docs/commands.md";

const OWN_COMMANDS = `  reset             Drop the pretend layer: states, cloud objects and files in .planpad
  share             Print a link that opens this folder in the playground
  check             Run the examples in Markdown files
`;

const CLOSING = `
Global flags, before the command:
  -chdir=FOLDER     Work in that folder
  -seed=NUMBER      Give other ids and random values
  -now=TIME         Set the clock, as in 2026-01-01T00:00:00Z

Commands take OpenTofu's flags, and never prompt. Providers are mocks: no cloud is ever called.
What they apply is kept in .planpad, and your real state and files stay as they are.
`;

/** `listing` is what the engine's `help` printed. */
export function help(listing: string, name: string): string {
  const commands = (listing + OWN_COMMANDS).split("\n").filter((line) => line.startsWith("  "));
  const own = commands.find((line) => line.slice(0, 20).trim() === name);
  if (!own) return `Usage: planpad [GLOBAL FLAGS] COMMAND [FLAGS] [ARGUMENTS]\n\n${commands.join("\n")}\n${CLOSING}`;
  const rows = [...(sharedManual + ownManual).matchAll(/^\| (`.*?) \|(.*)\|$/gm)].flatMap(
    ([, names = "", flags = ""]) => {
      const usage = names.split("`").find((text) => `${text} `.startsWith(`${name} `));
      return usage ? [{ usage, flags: flags.replaceAll("`", "").trim() }] : [];
    },
  );
  const flags = rows.map((row) => row.flags && `  ${row.flags}\n`).join("");
  const usage = `Usage: planpad [GLOBAL FLAGS] ${name} [FLAGS]${rows[0]?.usage.slice(name.length) ?? ""}`;
  return `${usage}\n\n${own.slice(20)}.\n${flags && `\nFlags:\n${flags}`}${CLOSING}`;
}
