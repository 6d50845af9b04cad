// The one CodeMirror view, which shows the workspace's active file and writes each edit back to it.
import { type Diagnostic as Squiggle, setDiagnostics } from "@codemirror/lint";
import {
  Compartment,
  type EditorState,
  type Extension,
  type StateEffect,
  type TransactionSpec,
} from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { effect, signal, untracked } from "@preact/signals";
import { render } from "preact";
import type { Diagnostic, Range } from "../../wasm/js/types.js";
import type { Files } from "../engine/client.js";
import type { Notices } from "../store/notices.js";
import type { Planned, Planner } from "../store/planner.js";
import type { Workspace } from "../store/workspace.js";
import { Explanation } from "../ui/Explanation.js";
import { createDocument, positionOf, rewriting, textOf, usesCrlf } from "./document.js";
import { behaviour, languageFor } from "./extensions.js";

const language = new Compartment();
const added = new Compartment();
const SQUIGGLES_SHOWN = 500;

export class Editor {
  readonly view: EditorView;
  /** `offset` counts UTF-16 units of the file's exact text, as the engine's ranges do. */
  readonly cursor = signal<{ path: string; offset: number } | undefined>(undefined);
  readonly #extensions: Extension[] = [];
  readonly #workspace: Workspace;
  readonly #notices: Notices;
  readonly #onReveal: (range: Range) => void;
  readonly #scrolls = new Map<string, StateEffect<unknown>>();
  /** The path whose state the view holds. */
  #shown: string | undefined;
  #squiggled: Planned | undefined;

  constructor(workspace: Workspace, planner: Planner, notices: Notices, onReveal: (range: Range) => void) {
    this.#workspace = workspace;
    this.#notices = notices;
    this.#onReveal = onReveal;
    this.view = new EditorView({
      dispatchTransactions: (transactions, view) => {
        view.update(transactions);
        if (this.#shown === undefined) return;
        this.#save(this.#shown, view.state);
        this.#trackCursor(this.#shown, view.state);
      },
    });
    effect(() => {
      const path = workspace.active.value;
      const file = workspace.files.value.get(path ?? "");
      const planned = planner.planned.value;
      untracked(() => {
        if (path === undefined || typeof file?.content !== "string") {
          this.#shown = undefined;
          return;
        }
        if (path !== this.#shown || file.editor !== this.view.state) this.#show(path, file.content, file.editor);
        // Until the engine catches up with an edit, CodeMirror moves the old squiggles along.
        const current = !planned || planned.files.get(path) === file.content;
        if (current && planned !== this.#squiggled) this.#squiggle(path, planned);
      });
    });
  }

  /** Adds an extension to every file. */
  extend(extension: Extension): void {
    this.#extensions.push(extension);
    this.view.dispatch({ effects: added.reconfigure([...this.#extensions]) });
  }

  reveal({ filename, start, end }: Range): void {
    this.#workspace.active.value = filename;
    if (this.#shown !== filename) return;
    const [anchor, head] = [positionOf(this.view.state, start.utf16), positionOf(this.view.state, end.utf16)];
    this.view.dispatch({ selection: { anchor, head } });
    // On a narrow screen the view is still hidden, and can take neither focus nor scroll.
    requestAnimationFrame(() => {
      const { from } = this.view.state.selection.main;
      this.view.dispatch({ effects: EditorView.scrollIntoView(from, { y: "center" }) });
      this.view.focus();
    });
    this.view.focus();
  }

  /** Gives a text file new text, as one step of its undo history. */
  rewrite(path: string, text: string): void {
    const file = this.#workspace.files.value.get(path);
    if (typeof file?.content !== "string") return;
    const state = file.editor ?? stateFor(path, file.content);
    const change: TransactionSpec = rewriting(state, text);
    if (path === this.#shown) this.view.dispatch(change);
    else this.#save(path, state.update(change).state);
  }

  /** Applies a fix that was worked out for `files`. */
  applyFix({ edits }: NonNullable<Diagnostic["fix"]>, files: Files): void {
    const texts = new Map<string, string>();
    // From the end, so that each edit leaves the offsets of the others true.
    const ordered = [...edits].sort((a, b) => a.range.start.utf16 - b.range.start.utf16).reverse();
    for (const { range, text } of ordered) {
      const original = files.get(range.filename);
      if (typeof original !== "string" || original !== this.#workspace.contents.value.get(range.filename)) {
        this.#notices.tell("The text has changed since that fix was offered.");
        return;
      }
      const before = texts.get(range.filename) ?? original;
      texts.set(range.filename, before.slice(0, range.start.utf16) + text + before.slice(range.end.utf16));
    }
    for (const [path, text] of texts) this.rewrite(path, text);
    const first = ordered.at(-1)?.range;
    if (first) this.#onReveal({ ...first, end: first.start });
  }

  #show(path: string, content: string, saved: EditorState | undefined): void {
    if (this.#shown !== undefined) this.#scrolls.set(this.#shown, this.view.scrollSnapshot());
    this.#shown = path;
    this.#squiggled = undefined;
    this.view.setState(saved ?? stateFor(path, content));
    // A rename may have changed the language, and the squiggles are from when the file was last shown.
    const scroll = (saved && this.#scrolls.get(path)) || EditorView.scrollIntoView(0);
    this.view.dispatch({
      effects: [language.reconfigure(languageFor(path)), added.reconfigure([...this.#extensions]), scroll],
    });
    this.view.dispatch(setDiagnostics(this.view.state, []));
  }

  #save(path: string, editor: EditorState): void {
    const file = this.#workspace.files.peek().get(path);
    if (!file) return;
    const content =
      file.editor?.doc === editor.doc && usesCrlf(file.editor) === usesCrlf(editor) ? file.content : textOf(editor);
    this.#workspace.change(new Map([[path, { ...file, content, editor }]]));
  }

  #trackCursor(path: string, state: EditorState): void {
    const { head } = state.selection.main;
    const offset = head + (usesCrlf(state) ? state.doc.lineAt(head).number - 1 : 0);
    const before = this.cursor.peek();
    if (before?.path !== path || before.offset !== offset) this.cursor.value = { path, offset };
  }

  #squiggle(path: string, planned: Planned | undefined): void {
    this.#squiggled = planned;
    const { state } = this.view;
    const squiggles: Squiggle[] = [];
    for (const diagnostic of planned ? [...planned.diagnostics, ...planned.advice] : []) {
      if (!planned || diagnostic.range?.filename !== path || squiggles.length === SQUIGGLES_SHOWN) continue;
      squiggles.push({
        from: positionOf(state, diagnostic.range.start.utf16),
        to: positionOf(state, diagnostic.range.end.utf16),
        severity: diagnostic.severity === "advice" ? "hint" : diagnostic.severity,
        message: diagnostic.summary,
        renderMessage: () => this.#hover(diagnostic, planned.files),
      });
    }
    this.view.dispatch(setDiagnostics(state, squiggles));
  }

  #hover(diagnostic: Diagnostic, files: Files): HTMLElement {
    const hover = document.createElement("div");
    render(
      <>
        <strong>{diagnostic.summary}</strong>
        <Explanation diagnostic={diagnostic} onReveal={this.#onReveal} onFix={(fix) => this.applyFix(fix, files)} />
      </>,
      hover,
    );
    return hover;
  }
}

function stateFor(path: string, text: string): EditorState {
  return createDocument(text, [behaviour, language.of(languageFor(path)), added.of([])]);
}
