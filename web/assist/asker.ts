// Asks the engine about a position in the open file.
//
// Invariant: an answer is given only if it is about the text that is on screen. A failure counts as no answer, because
// the plan reports a broken engine and typing must go on.
import type { EditorState } from "@codemirror/state";
import { isHcl } from "../../wasm/js/file-kind.js";
import type { QueryAnswer, QueryArgument } from "../../wasm/js/session-types.js";
import { offsetOf, textOf } from "../editor/document.js";
import type { Store } from "../store/index.js";

type Typed = "assist.complete" | "assist.signature";
type Settled = "assist.hover" | "assist.definition" | "assist.references" | "assist.rename";

/** How long typing waits for the analysis. After that, declarations are as an earlier one found them. */
const PATIENCE_MS = 250;

/** Sends the `assist.*` queries, turning editor positions into offsets in the file. */
export class Asker {
  constructor(readonly store: Store) {}

  /** For answers whose ranges must be those of the latest analysis. */
  async ask<N extends Settled>(
    name: N,
    position: number,
    more: Partial<QueryArgument<N>> = {},
  ): Promise<QueryAnswer<N> | null> {
    const { editor, planner, workspace } = this.store;
    const [state, path, files] = [editor.view.state, workspace.active.peek(), workspace.contents.peek()];
    if (path === undefined || !isHcl(path)) return null;
    await planner.settled();
    const answer = await this.#send(name, { ...more, path, offset: offsetOf(state, position) });
    return workspace.active.peek() === path && workspace.contents.peek() === files ? answer : null;
  }

  /** For answers about `state`, which the analysis may not have caught up with. The caller checks that it is current. */
  async askWhileTyping<N extends Typed>(
    name: N,
    state: EditorState,
    explicit: boolean,
  ): Promise<QueryAnswer<N> | null> {
    const path = this.store.workspace.active.peek();
    if (path === undefined || !isHcl(path)) return null;
    await Promise.race([this.store.planner.settled(), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
    return this.#send(name, {
      path,
      offset: offsetOf(state, state.selection.main.head),
      text: textOf(state),
      explicit,
    });
  }

  #send<N extends Typed | Settled>(name: N, argument: object): Promise<QueryAnswer<N> | null> {
    return this.store.engine.ask(name, argument as QueryArgument<N>).catch(() => null);
  }
}
