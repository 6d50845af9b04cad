// How the editor behaves. Its colours are in `styles/editor.css`.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import {
  bracketMatching,
  delimitedIndent,
  foldGutter,
  foldKeymap,
  indentNodeProp,
  indentOnInput,
  syntaxHighlighting,
} from "@codemirror/language";
import { nextDiagnostic, previousDiagnostic } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  drawSelection,
  dropCursor,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  tooltips,
} from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import { hclLanguage } from "codemirror-lang-hcl";
import { isHcl, isJson } from "../../wasm/js/file-kind.js";
import { typeThrough } from "./type-through.js";

/** Spaces and joiners that look like nothing, or like a plain space. CodeMirror marks control characters itself. */
const INVISIBLE = /[\u00a0\u1680\u180e\u2000-\u200f\u202a-\u202f\u205f-\u2064\u3000]/;

/** Gives tokens the `tok-*` classes, which lessons and the plan use too. */
export const highlighter = tagHighlighter([
  { tag: [tags.typeName, tags.keyword], class: "tok-keyword" },
  { tag: [tags.bool, tags.null, tags.number], class: "tok-number" },
  { tag: tags.string, class: "tok-string" },
  { tag: tags.labelName, class: "tok-label" },
  { tag: tags.function(tags.variableName), class: "tok-function" },
  { tag: tags.special(tags.brace), class: "tok-keyword" },
  { tag: tags.comment, class: "tok-comment" },
  { tag: [tags.operator, tags.punctuation], class: "tok-plain" },
]);

const hcl = hclLanguage.configure({
  props: [
    indentNodeProp.add({
      "Object ForObjectExpr": delimitedIndent({ closing: "}", align: false }),
      "Tuple ForTupleExpr": delimitedIndent({ closing: "]", align: false }),
      FunctionCall: delimitedIndent({ closing: ")", align: false }),
      // Indentation in a heredoc is part of its value, so it only follows the line above.
      HeredocTemplate: () => null,
    }),
  ],
});
const HCL: Extension = [hcl, hcl.data.of({ indentOnInput: /^\s*[}\])]$/, closeBrackets: { brackets: [...'([{"'] } })];
const JSON_SYNTAX: Extension = json();
const PLAIN: Extension = [];

/** HCL, JSON or plain text, by the file's name. */
export function languageFor(path: string): Extension {
  if (isJson(path)) return JSON_SYNTAX;
  return isHcl(path) ? HCL : PLAIN;
}

/** The extensions that every file gets, whatever its language. */
export const behaviour: Extension = [
  lineNumbers(),
  foldGutter({ markerDOM: foldMarker }),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSpecialChars({ addSpecialChars: INVISIBLE }),
  highlightSelectionMatches({ minSelectionLength: 3 }),
  history(),
  drawSelection(),
  dropCursor(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  typeThrough,
  syntaxHighlighting(highlighter),
  tooltips({ position: "fixed" }),
  EditorState.allowMultipleSelections.of(true),
  EditorState.tabSize.of(2),
  // Pasted lines take the file's own line ends.
  EditorView.clipboardInputFilter.of((text) => text.replaceAll("\r\n", "\n")),
  // Dropped files are opened by the page, not pasted.
  EditorView.domEventHandlers({ drop: (event) => event.dataTransfer?.types.includes("Files") }),
  EditorView.contentAttributes.of({
    "aria-label": "Editor",
    // It is focusable anyway, but checkers see a region that scrolls and no way into it.
    tabindex: "0",
    "aria-description": "Tab indents. To leave, press Escape and then Tab.",
  }),
  keymap.of([
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...searchKeymap,
    ...historyKeymap,
    ...foldKeymap,
    { key: "F8", run: nextDiagnostic, shift: previousDiagnostic },
    indentWithTab,
  ]),
];

function foldMarker(open: boolean): HTMLElement {
  const marker = document.createElement("span");
  marker.className = open ? "chevron open" : "chevron";
  return marker;
}
