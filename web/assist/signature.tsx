// Shows the parameters of the call that is being typed. It opens at a `(` or a `,`, and follows the cursor from there.
import { pickedCompletion } from "@codemirror/autocomplete";
import { type Extension, StateEffect, StateField, type Transaction } from "@codemirror/state";
import { EditorView, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import { Fragment } from "preact";
import type { Signature } from "../../wasm/js/generated/types.js";
import { positionOf } from "../editor/document.js";
import { Prose } from "../ui/Prose.js";
import { rendered } from "../ui/rendered.js";
import type { Asker } from "./asker.js";

const show = StateEffect.define<Tooltip | null>();

const shown = StateField.define<Tooltip | null>({
  create: () => null,
  update(tooltip, { changes, effects }) {
    for (const effect of effects) if (effect.is(show)) return effect.value;
    return tooltip && !changes.empty ? { ...tooltip, pos: changes.mapPos(tooltip.pos) } : tooltip;
  },
  provide: (field) => showTooltip.from(field),
});

/** The editor extension, and the command that shows the help on request. */
export function signatureHelp(asker: Asker): { extension: Extension; start(view: EditorView): unknown } {
  /** Counts questions and dismissals, so that only the answer to the latest one shows. */
  let turn = 0;
  /** Whether the help is shown or on its way. */
  let isWanted = false;

  async function update(view: EditorView, explicit: boolean): Promise<Signature | null> {
    const { state } = view;
    const thisTurn = ++turn;
    isWanted = true;
    const signature = await asker.askWhileTyping("assist.signature", state, explicit);
    if (thisTurn !== turn || view.state.doc !== state.doc) return signature;
    if (!signature) {
      hide(view);
      return null;
    }
    const line = state.doc.lineAt(state.selection.main.head);
    const pos = Math.max(positionOf(state, signature.start), line.from + line.text.search(/\S|$/));
    const create = () => ({ dom: rendered(<SignatureCard signature={signature} />) });
    view.dispatch({ effects: show.of({ pos, above: true, create }) });
    return signature;
  }

  function hide(view: EditorView): false {
    turn += 1;
    isWanted = false;
    if (view.state.field(shown, false)) view.dispatch({ effects: show.of(null) });
    return false;
  }

  const follow = EditorView.updateListener.of(({ view, state, transactions, docChanged, selectionSet }) => {
    const tooltip = state.field(shown);
    if (!(isWanted || tooltip ? docChanged || selectionSet : transactions.some(opensCall))) return;
    // On its own line it stays while the cursor is in a string or in braces.
    const line = state.doc.lineAt(state.selection.main.head);
    update(view, tooltip !== null && line.from <= tooltip.pos && tooltip.pos <= line.to);
  });

  async function start(view: EditorView): Promise<void> {
    const signature = await update(view, true);
    if (signature) view.dispatch({ effects: EditorView.announce.of(signature.function.signature) });
    else asker.store.notices.tell("The cursor is not in the parentheses of a function call.");
  }

  const dismissal = [
    keymap.of([{ key: "Escape", run: hide }]),
    EditorView.domEventHandlers({ blur: (_, view) => hide(view) }),
  ];
  return { extension: [shown, follow, dismissal], start };
}

function opensCall(transaction: Transaction): boolean {
  if (!transaction.isUserEvent("input.type") && !transaction.annotation(pickedCompletion)) return false;
  const { head } = transaction.newSelection.main;
  return /[(,]/.test(transaction.newDoc.sliceString(Math.max(0, head - 1), head));
}

function SignatureCard({ signature: { function: called, active } }: { signature: Signature }) {
  const current = active === null ? undefined : called.parameters[active];
  return (
    <div class="docs-card signature" role="tooltip">
      <p class="mono">
        {called.name}(
        {called.parameters.map((parameter, at) => {
          const text = `${parameter.name}${parameter.variadic ? "..." : ""} ${parameter.type}`;
          return (
            <Fragment key={parameter.name}>
              {at > 0 && ", "}
              {parameter === current ? <strong>{text}</strong> : text}
            </Fragment>
          );
        })}
        )
      </p>
      <p>
        <Prose text={current?.docs ?? called.docs.split("\n\n")[0] ?? ""} />
      </p>
    </div>
  );
}
