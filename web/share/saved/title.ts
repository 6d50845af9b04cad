// Names saved work after what it declares. Saving must work without the engine, so this uses the editor's grammar.
import { hclLanguage } from "codemirror-lang-hcl";

/** This runs on every save, so it reads no further into a file. */
const CHARACTERS_READ = 4000;
const NAMES_SHOWN = 3;
const LONGEST = 120;

let latest = { start: "", title: "" };

/** The first few resources and modules in a file, or else its first line. */
export function titleOf(text: string): string {
  const start = text.slice(0, CHARACTERS_READ);
  if (start !== latest.start) {
    const firstLine = start.trim().split("\n", 1)[0]?.trimEnd() ?? "";
    latest = { start, title: (addressesIn(start).slice(0, NAMES_SHOWN).join(", ") || firstLine).slice(0, LONGEST) };
  }
  return latest.title;
}

function addressesIn(text: string): string[] {
  const blocks = hclLanguage.parser.parse(text).topNode.getChild("Body")?.getChildren("Block") ?? [];
  return blocks.flatMap((block) => {
    const header = [...block.getChildren("BlockType"), ...block.getChildren("BlockLabel")];
    const [type, ...labels] = header.map(({ from, to }) => text.slice(from, to).replaceAll('"', ""));
    if (type === "resource" && labels.length === 2) return labels.join(".");
    return type === "module" && labels.length === 1 ? `module.${labels[0]}` : [];
  });
}
