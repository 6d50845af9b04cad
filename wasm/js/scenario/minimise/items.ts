// Finds the pieces of a text that can be cut out: blocks, arguments, elements and comments, in HCL or JSON, and the
// lines of anything else.
//
// It follows only brackets, quotes and separators, so it reads broken text too. The engine judges each cut, so a
// misreading costs a worse result and never a wrong one.

export interface Item {
  /** The same for the same piece in another version of the file. */
  key: string;
  /** 0 at the top of the file. */
  depth: number;
  start: number;
  /** After its comma or line break. */
  end: number;
  /** Where its comma is, if it has one. */
  comma?: number;
  /** The items between the same brackets, itself among them. */
  siblings: Item[];
}

/** What is open at some point of the text. */
interface Group {
  closer: string;
  key: string;
  items: Item[];
  /** Where the item that is being read starts. */
  start: number;
  seen: Map<string, number>;
}

const CLOSERS: Record<string, string> = { "{": "}", "[": "]", "(": ")" };
const DEEPEST = 32;
const TOKEN = /(?:#|\/\/).*|\/\*[\s\S]*?(?:\*\/|$)|<<-?([\w-]+)\r?\n|[{[("]|[}\])]|,[ \t]*(?:\r?\n)?|\n/g;
const IN_STRING = /\\.|\$\$\{|%%\{|[$%]\{|["\n]/g;

export function itemsOf(text: string): Item[] {
  const all: Item[] = [];
  const outer: Group[] = [];
  let group: Group = { closer: "", key: "", items: [], start: 0, seen: new Map() };
  const keyOf = (end: number) => {
    const head = headOf(text.slice(group.start, Math.min(end, group.start + 400)));
    return { head, key: `${group.key}/${head}#${group.seen.get(head) ?? 0}` };
  };
  const endItem = (end: number, comma?: number) => {
    const { head, key } = keyOf(comma ?? end);
    if (!head) return;
    const item = { key, depth: outer.length, start: group.start, end, comma, siblings: group.items };
    group.seen.set(head, (group.seen.get(head) ?? 0) + 1);
    group.items.push(item);
    if (outer.length < DEEPEST) all.push(item);
    group.start = end;
  };

  for (let at = 0; ; ) {
    TOKEN.lastIndex = at;
    const match = TOKEN.exec(text);
    if (!match) break;
    const [token, heredoc] = match;
    const closer = CLOSERS[token];
    at = match.index + token.length;
    if (heredoc) at = endOfHeredoc(text, at, heredoc);
    else if (token === '"') at = endOfString(text, at);
    else if (token.startsWith(",")) endItem(at, match.index);
    else if (token === "\n" && (group.closer === "}" || !group.closer)) endItem(at);
    else if (closer) {
      const key = outer.length < DEEPEST ? keyOf(at).key : "";
      outer.push(group);
      at += /^[ \t]*\r?\n/.exec(text.slice(at, at + 80))?.[0].length ?? 0;
      group = { closer, key, items: [], start: at, seen: new Map() };
    } else if (token === group.closer) {
      endItem(group.start + text.slice(group.start, match.index).trimEnd().length);
      group = outer.pop() ?? group;
    }
  }
  // A bracket that is never closed makes the rest of the text one item.
  group = outer.splice(0)[0] ?? group;
  endItem(text.length);
  return all;
}

/** None of the items may hold another. */
export function cut(text: string, items: ReadonlySet<Item>): string {
  const ranges = [...items].map(({ start, end }) => ({ start, end }));
  for (const siblings of new Set([...items].map((item) => item.siblings))) {
    const [last, lastKept] = [siblings.at(-1), siblings.findLast((item) => !items.has(item))];
    // JSON allows no comma before a closing bracket.
    if (lastKept?.comma !== undefined && lastKept !== last && last?.comma === undefined) {
      const endsLine = text[lastKept.end - 1] === "\n" && text[(last?.end ?? 0) - 1] === "\n";
      ranges.push({ start: lastKept.comma, end: endsLine ? lastKept.comma + 1 : lastKept.end });
    }
    const firstKept = siblings.find((item) => !items.has(item));
    if (firstKept && firstKept !== siblings[0]) {
      const blank = /^([ \t]*\r?\n)*/.exec(text.slice(firstKept.start, firstKept.end))?.[0].length ?? 0;
      ranges.push({ start: firstKept.start, end: firstKept.start + blank });
    }
  }
  let [kept, at] = ["", 0];
  for (const { start, end } of ranges.sort((a, b) => a.start - b.start)) {
    kept += text.slice(at, Math.max(at, start));
    at = Math.max(at, end);
  }
  return kept + text.slice(at);
}

/** A block's header, an argument's name, or the start of an element. */
function headOf(text: string): string {
  return /^.[^={[(:\n]*/.exec(text.trim())?.[0].trim() ?? "";
}

function endOfHeredoc(text: string, start: number, marker: string): number {
  const closing = new RegExp(`^[ \\t]*${marker}[ \\t]*$`, "gm");
  closing.lastIndex = start;
  return closing.test(text) ? closing.lastIndex : text.length;
}

/** A string that is never closed ends with its line. */
function endOfString(text: string, start: number): number {
  const open = ['"'];
  for (let at = start; ; ) {
    const pattern = open.at(-1) === '"' ? IN_STRING : /["{}]/g;
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (!match) return text.length;
    const [token] = match;
    if (token === "\n") return match.index;
    at = match.index + token.length;
    if (token === open.at(-1)) open.pop();
    else if (token === '"') open.push('"');
    else if (/^[$%]?\{$/.test(token)) open.push("}");
    if (!open.length) return at;
  }
}
