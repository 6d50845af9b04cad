// Puts completion, signature help, docs and navigation into one store's editor.
import { Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { render } from "preact";
import type { Store } from "../store/index.js";
import { Asker } from "./asker.js";
import { type Command, KEYS } from "./commands.js";
import { completion } from "./completion.js";
import { hoverDocs } from "./hover.js";
import { linkToDefinition } from "./link.js";
import { Menu } from "./Menu.js";
import { Navigation } from "./navigation.js";
import { ReferenceList } from "./ReferenceList.js";
import { RenameDialog } from "./RenameDialog.js";
import { signatureHelp } from "./signature.js";

/** Call it once for each store. It also adds the menu and the keys. */
export function startAssist(store: Store): void {
  const { editor } = store;
  const asker = new Asker(store);
  const navigation = new Navigation(asker);
  const [completing, signature, hover] = [completion(asker), signatureHelp(asker), hoverDocs(asker, navigation)];
  const cursor = () => editor.view.state.selection.main.head;
  const commands: Record<Command, () => unknown> = {
    complete: () => completing.start(editor.view),
    signature: () => signature.start(editor.view),
    docs: () => hover.start(editor.view),
    definition: () => navigation.definition(cursor()),
    references: () => navigation.references(cursor()),
    rename: () => navigation.rename(cursor()),
  };
  const bindings = Object.entries(KEYS).flatMap(([command, { keys }]) =>
    keys.map((key) => ({
      key,
      run() {
        commands[command as Command]();
        return true;
      },
    })),
  );
  editor.extend([
    completing.extension,
    signature.extension,
    hover.extension,
    linkToDefinition(asker, navigation),
    Prec.high(keymap.of(bindings)),
  ]);
  render(<Menu editor={editor} commands={commands} />, editor.tools);
  // Not one of CodeMirror's panels, which belong to a file: the references stay while they lead from file to file.
  const below = editor.view.dom.appendChild(document.createElement("div"));
  render(
    <>
      <ReferenceList navigation={navigation} />
      <RenameDialog navigation={navigation} />
    </>,
    below,
  );
}
