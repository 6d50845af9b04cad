// Go to definition, find references and rename, each from a position in the open file.
import { ChangeSet } from "@codemirror/state";
import { closeHoverTooltips } from "@codemirror/view";
import { signal } from "@preact/signals";
import type { References, Renaming } from "../../wasm/js/generated/types.js";
import type { Range } from "../../wasm/js/types.js";
import { changesFrom } from "../editor/changes.js";
import type { Files } from "../files/contents.js";
import { count } from "../words.js";
import type { Asker } from "./asker.js";

/** Runs those commands, and holds what the list of references and the rename dialog show. */
export class Navigation {
  /** With the files that its ranges refer to. */
  readonly found = signal<(References & { files: Files }) | undefined>(undefined);
  readonly renaming = signal<(Renaming & { position: number }) | undefined>(undefined);

  constructor(readonly asker: Asker) {}

  /** From the declaration itself, this lists the references. */
  async definition(position: number): Promise<void> {
    const found = await this.asker.ask("assist.definition", position);
    if (!found) this.#tell("What is at the cursor has no definition in these files.");
    else if (found.here) await this.references(position);
    else this.asker.store.reveal(found.to);
  }

  async references(position: number): Promise<void> {
    const found = await this.asker.ask("assist.references", position);
    if (found) this.found.value = { ...found, files: this.asker.store.workspace.contents.peek() };
    else this.#tell("Put the cursor on the name of a variable, a resource or anything else that you declare.");
  }

  async rename(position: number): Promise<void> {
    const { view } = this.asker.store.editor;
    if (view.state.readOnly) return;
    view.dispatch({ effects: closeHoverTooltips });
    const renaming = await this.asker.ask("assist.rename", position);
    if (!renaming) this.#tell("Only names that you declare can be renamed.");
    else if (renaming.refusal) this.#tell(renaming.refusal);
    else this.renaming.value = { ...renaming, position };
  }

  /** What the rename that is under way would do with this name. */
  async preview(name: string, moved: boolean): Promise<Renaming | null> {
    const position = this.renaming.peek()?.position;
    return position === undefined ? null : this.asker.ask("assist.rename", position, { name, moved });
  }

  /** Gives why it cannot be done, if it cannot. */
  async finishRename(name: string, moved: boolean): Promise<string | undefined> {
    const { editor, planner, workspace } = this.asker.store;
    const renaming = await this.preview(name, moved);
    if (!renaming) return "The files have changed. Close this and try again.";
    if (renaming.refusal) return renaming.refusal;
    if (renaming.edits.length === 0) return undefined;
    // What was typed for a variable without a value is kept by its name too.
    const renamesInput = ({ range }: { range: Range }) =>
      renaming.edits.some(
        (edit) => edit.range.filename === range.filename && edit.range.start.line === range.start.line,
      );
    const typed = planner.planned.peek()?.inputs.some(renamesInput) && planner.values.peek().get(renaming.name);
    editor.applyEdits(renaming.edits, workspace.contents.peek());
    if (typed) planner.setValue(name, typed);
    this.#tell(`Renamed \`${renaming.name}\` to \`${name}\`: ${extent(renaming)}. One undo takes it back.`);
    return undefined;
  }

  /** Shows one of the references, wherever later edits have moved it. */
  visit(range: Range): void {
    const { workspace, reveal } = this.asker.store;
    const [then, now] = [this.found.peek()?.files.get(range.filename), workspace.contents.peek().get(range.filename)];
    if (typeof then !== "string" || typeof now !== "string") return;
    const changes = ChangeSet.of(
      changesFrom(then, now, [{ from: range.start.utf16, to: range.end.utf16 }]),
      then.length,
      "\n",
    );
    const start = { ...range.start, utf16: changes.mapPos(range.start.utf16, 1) };
    reveal({ ...range, start, end: { ...range.end, utf16: Math.max(start.utf16, changes.mapPos(range.end.utf16)) } });
  }

  #tell(text: string): void {
    this.asker.store.notices.tell(text);
  }
}

/** `3 edits in 2 files` */
export function extent({ edits }: Renaming): string {
  return `${count(edits.length, "edit")} in ${count(new Set(edits.map(({ range }) => range.filename)).size, "file")}`;
}
