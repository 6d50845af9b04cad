// Packs a scenario as a zip: its files as they end, the script that replays it, and what that script copies.
//
// Invariant: every path in the zip stays inside the folder that it is unpacked in.
import { type Zippable, zipSync } from "fflate";
import type { ReplayVerdict } from "../../generated/types.js";
import type { Content } from "../../types.js";
import { printScenario } from "../print.js";
import { code, markdownReport, type Report } from "./markdown.js";
import { PathSet } from "./path-set.js";
import { type Replay, replayScript } from "./script.js";

const EXECUTABLE = { os: 3, attrs: 0o100755 << 16 };

/** `files` are those at the end, with all that commands wrote. `verdict` is that of `checkReplay`. */
export function exportZip(report: Report, files: ReadonlyMap<string, Content>, verdict?: ReplayVerdict): Uint8Array {
  const replay = replayScript(report.scenario, verdict);
  const paths = new PathSet();
  const entries: Zippable = { "replay.sh": [bytesOf(replay.script), EXECUTABLE] };
  const leftOut: string[] = [];
  for (const [path, content] of files) {
    if (paths.add(path)) entries[`files/${path}`] = bytesOf(content);
    else leftOut.push(path);
  }
  for (const [path, content] of replay.files) entries[path] = bytesOf(content);
  entries["planpad.scenario"] = bytesOf(printScenario(report.scenario));
  entries["report.md"] = bytesOf(markdownReport(report));
  entries["README.md"] = bytesOf(readme(replay, leftOut));
  return zipSync(entries);
}

function readme({ products, omissions }: Replay, leftOut: string[]): string {
  const section = (title: string, items: string[]) =>
    items.length ? `\n## ${title}\n\n${items.map((item) => `- ${code(item)}\n`).join("")}` : "";
  return `# A scenario from Planpad

Run \`sh replay.sh\` to take its steps on real ${products}, in a new folder beside the script. If they could touch
anything real, it asks first, unless you pass \`--yes\`. It leaves in place whatever it creates.

| Path | Holds |
| --- | --- |
| \`report.md\` | The link, the steps and Planpad's result. |
| \`planpad.scenario\` | Every step. Drop this zip on Planpad to open them again. |
| \`files/\` | The files at the end. A state that Planpad wrote holds made-up ids: do not use it with a real account. |
| \`steps/\` | The files that the script copies before each command. |

Ids and random values will differ from Planpad's.
${section("Not replayed", omissions)}${section("Left out of files/, as their paths are not safe to write", leftOut)}`;
}

function bytesOf(content: Content): Uint8Array {
  return typeof content === "string" ? new TextEncoder().encode(content) : content;
}
