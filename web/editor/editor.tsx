// The one CodeMirror view, which shows the workspace's active file and writes each edit back to it.
import { type Diagnostic as Squiggle, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, type StateEffect, type Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { batch, effect, signal, untracked } from "@preact/signals";
import type { Diagnostic, Edit, Fix, Range } from "../../wasm/js/types.js";
import { type Files, withEdits } from "../files/contents.js";
import type { Notices } from "../store/notices.js";
import type { Planned, Planner } from "../store/planner.js";
import { PINNED, type Workspace } from "../store/workspace.js";
import { Explanation } from "../ui/Explanation.js";
import { rendered } from "../ui/rendered.js";
import { createDocument, offsetOf, positionOf, rewriting, textOf, usesCrlf } from "./document.js";
import { behaviour, languageFor } from "./extensions.js";
import { light, setLight } from "./light.js";
import { follow, type Linked, link, linkedBy, undoableLinks } from "./linked.js";

const language = new Compartment();
const added = new Compartment();
const locked = new Compartment();
const SQUIGGLES_SHOWN = 500;
const FIX_OUTDATED = "The text has changed since that fix was offered.";

/** Switches the view between files. Each file keeps its own selection and undo history. */
export class Editor {
  readonly view: EditorView;
  /** `offset` counts UTF-16 units of the file's exact text, as the engine's ranges do. */
  readonly cursor = signal<{ path: string; offset: number } | undefined>(undefined);
  /** For buttons that act on the text. The frame gives it a place. */
  readonly tools = document.createElement("div");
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
        for (const transaction of transactions) this.#followInOtherFiles(transaction);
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

  /** Puts the editor into an element, which may be in a shadow root. */
  mount(host: Element): void {
    host.append(this.view.dom);
    const root = host.getRootNode();
    if (root instanceof ShadowRoot) this.view.setRoot(root);
  }

  /** From now on the text can be selected and explored, but not edited, and no step can be taken. */
  makeReadOnly(): void {
    this.#workspace.readOnly = true;
    this.extend([EditorState.readOnly.of(true), EditorView.contentAttributes.of({ inputmode: "none" })]);
  }

  /**
   * Lights up the ranges that lie in the open file, until the next edit or call. Cursor and focus stay.
   * With `show`, the first range's file is opened and scrolled to it.
   */
  light(ranges: readonly Range[], { show = false } = {}): void {
    const first = show ? ranges[0] : undefined;
    if (first && this.#workspace.files.peek().has(first.filename)) this.#open(first.filename);
    const { state } = this.view;
    const here = ranges
      .filter(({ filename }) => filename === this.#shown)
      .map(({ start, end }) => ({ from: positionOf(state, start.utf16), to: positionOf(state, end.utf16) }));
    const scroll = first && here[0] ? [EditorView.scrollIntoView(here[0].from, { yMargin: 60 })] : [];
    this.view.dispatch({ effects: [setLight.of(here), ...scroll] });
  }

  /** Opens the range's file and selects the range. The focus stays where it is. */
  select({ filename, start, end }: Range): void {
    this.#open(filename);
    if (this.#shown !== filename) return;
    const [anchor, head] = [positionOf(this.view.state, start.utf16), positionOf(this.view.state, end.utf16)];
    this.view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
  }

  reveal(range: Range): void {
    this.select(range);
    if (this.#shown !== range.filename) return;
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
    if (!this.#workspace.readOnly && !this.#workspace.isPinned(path)) this.#rewrite(path, text, []);
  }

  /**
   * Applies edits that were worked out for `files`. One undo, in any of the files, takes all of it back.
   * False if the text has changed since, or is read-only.
   */
  applyEdits(edits: readonly Edit[], files: Files): boolean {
    if (this.#workspace.readOnly) return false;
    if (this.#touchesPinned(edits)) return false;
    const edited = withEdits(files, edits);
    if (edited.some(({ path, before }) => before !== (this.#workspace.contents.peek().get(path) ?? ""))) return false;
    this.#rewriteAll(new Map(edited.map(({ path, after }) => [path, after])));
    return true;
  }

  /** Applies a fix that was worked out for `files`. */
  applyFix({ edits }: Fix, files: Files): void {
    if (this.#workspace.readOnly) return;
    if (this.#touchesPinned(edits)) {
      this.#notices.tell(PINNED);
      return;
    }
    if (edits.some(({ range }) => files.get(range.filename) instanceof Uint8Array)) {
      this.#fixBytes(edits, files);
      return;
    }
    if (!this.applyEdits(edits, files)) {
      this.#notices.tell(FIX_OUTDATED);
      return;
    }
    const first = [...edits].sort((a, b) => a.range.start.utf16 - b.range.start.utf16)[0]?.range;
    if (first) this.#onReveal({ ...first, end: first.start });
  }

  /** Gives a file that is not UTF-8 a text in place of its bytes, and offers to undo that. */
  convert(path: string, text: string): void {
    if (this.#workspace.readOnly) return;
    if (this.#workspace.isPinned(path)) {
      this.#notices.tell(PINNED);
      return;
    }
    this.#workspace.changeWithUndo(new Map([[path, { content: text }]]), `Converted \`${path}\` to UTF-8.`);
  }

  #touchesPinned(edits: readonly Edit[]): boolean {
    return edits.some(({ range }) => this.#workspace.isPinned(range.filename));
  }

  /** Bytes have no text to edit a part of, so only a fix that replaces all of them can be made. */
  #fixBytes(edits: readonly Edit[], files: Files): void {
    for (const { range, text } of edits) {
      const bytes = files.get(range.filename);
      if (!(bytes instanceof Uint8Array)) continue;
      const isWhole = edits.length === 1 && range.start.byte === 0 && range.end.byte === bytes.length;
      if (bytes !== this.#workspace.contents.peek().get(range.filename)) this.#notices.tell(FIX_OUTDATED);
      else if (isWhole) this.convert(range.filename, text);
      else this.#notices.tell(`Convert \`${range.filename}\` to UTF-8 first.`);
      this.#onReveal({ ...range, end: range.start });
      return;
    }
  }

  /** Shows a file at once, also inside a batch of signal changes. */
  #open(path: string): void {
    this.#workspace.active.value = path;
    const file = this.#workspace.files.peek().get(path);
    if (path !== this.#shown && typeof file?.content === "string") this.#show(path, file.content, file.editor);
  }

  #rewrite(path: string, text: string, effects: StateEffect<unknown>[]): void {
    const file = this.#workspace.files.peek().get(path);
    if (typeof file?.content !== "string") return;
    const state = file.editor ?? stateFor(path, file.content);
    const isShown = state === this.view.state && path === this.#shown;
    const transaction = state.update(rewriting(state, text, isShown ? this.view.visibleRanges : []), { effects });
    if (isShown) this.view.dispatch(transaction);
    else this.#save(path, transaction.state);
  }

  /** Gives files new text, and makes those that are missing. */
  #rewriteAll(texts: ReadonlyMap<string, string>): void {
    const steps: Linked = [...texts].flatMap(([path, to]) => {
      const from = this.#workspace.contents.peek().get(path) ?? "";
      return typeof from === "string" && from !== to ? [{ path, from, to }] : [];
    });
    batch(() => {
      for (const { path, to } of steps) {
        if (!this.#workspace.files.peek().has(path)) this.#workspace.change(new Map([[path, { content: "" }]]));
        this.#rewrite(path, to, steps.length > 1 ? [link.of(steps)] : []);
      }
    });
  }

  #followInOtherFiles(leader: Transaction): void {
    for (const { path, from, to } of linkedBy(leader)) {
      const file = this.#workspace.files.peek().get(path);
      if (path === this.#shown || !file || file.content === to) continue;
      if (file.content === from) this.#save(path, follow(file.editor ?? stateFor(path, from), leader, to));
      else this.#notices.tell(`\`${path}\` has been edited since, so it was left as it is.`);
    }
  }

  #show(path: string, content: string, saved: EditorState | undefined): void {
    if (this.#shown !== undefined) this.#scrolls.set(this.#shown, this.view.scrollSnapshot());
    this.#shown = path;
    this.#squiggled = undefined;
    this.view.setState(saved ?? stateFor(path, content));
    // A rename may have changed the language, and the squiggles are from when the file was last shown.
    const scroll = (saved && this.#scrolls.get(path)) || EditorView.scrollIntoView(0);
    this.view.dispatch({
      effects: [
        language.reconfigure(languageFor(path)),
        added.reconfigure([...this.#extensions]),
        locked.reconfigure(this.#workspace.isPinned(path) ? EditorState.readOnly.of(true) : []),
        setLight.of([]),
        scroll,
      ],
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
    const offset = offsetOf(state, state.selection.main.head);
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
    return rendered(
      <>
        <strong>{diagnostic.summary}</strong>
        <Explanation
          diagnostic={diagnostic}
          files={files}
          onReveal={this.#onReveal}
          onFix={(fix) => this.applyFix(fix, files)}
        />
      </>,
    );
  }
}

function stateFor(path: string, text: string): EditorState {
  return createDocument(text, [
    behaviour,
    light,
    undoableLinks,
    language.of(languageFor(path)),
    added.of([]),
    locked.of([]),
  ]);
}
