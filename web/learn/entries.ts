// Makes the search's entries of pieces, functions and the manual.
import { Lexer } from "marked";
import { type Piece, textsOf } from "../../wasm/js/course/piece.js";
import type { FunctionDocs } from "../../wasm/js/generated/types.js";
import { anchorOf } from "../ui/anchor.js";
import { addressOf } from "../ui/route.js";
import { FUNCTION_WORDS } from "./function-words.js";
import type { Entry } from "./search.js";

const KINDS = { learn: "Lesson", examples: "Example", errors: "Error" };

export function entryOfPiece(area: keyof typeof KINDS, piece: Piece): Entry {
  const [title = "", keywords = "", ...texts] = textsOf(piece);
  const isMessage = area === "errors";
  const address = addressOf(area, piece.slug);
  return { kind: KINDS[area], address, title, keywords: `${keywords} ${piece.slug}`, text: texts.join(" "), isMessage };
}

export function entryOfFunction({ name, group, docs }: FunctionDocs): Entry {
  const keywords = Object.hasOwn(FUNCTION_WORDS, name) ? (FUNCTION_WORDS[name] ?? "") : "";
  return { kind: "Function", address: addressOf("functions", name), title: name, keywords, text: `${group} ${docs}` };
}

/** One for the top of the page, and one for each of its main sections. */
export function entriesOfManual(page: string, markdown: string): Entry[] {
  const entries: Entry[] = [];
  for (const token of Lexer.lex(markdown)) {
    const [first, last] = [entries[0], entries.at(-1)];
    if (token.type === "heading" && token.depth <= 2) {
      const address = addressOf("manual", first ? `${page}/${anchorOf(token.text)}` : page);
      const title = first ? `${first.title}: ${token.text}` : token.text;
      entries.push({ kind: "Manual", address, title, keywords: "", text: "" });
    } else if (last) last.text += token.raw;
  }
  return entries;
}
