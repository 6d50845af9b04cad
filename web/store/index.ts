// Everything that the page knows, as signals. Components read it and call its methods; they hold only view state.
import { signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Range } from "../../wasm/js/types.js";
import { Editor } from "../editor/editor.js";
import { EngineClient } from "../engine/client.js";
import { Console } from "./console.js";
import { Notices } from "./notices.js";
import { Planner } from "./planner.js";
import { Runner } from "./runner.js";
import { Timeline } from "./timeline.js";
import { Workspace } from "./workspace.js";

export type Store = ReturnType<typeof createStore>;

export const StoreContext = createContext<Store | undefined>(undefined);

export function useStore(): Store {
  const store = useContext(StoreContext);
  if (!store) throw new Error("a component was rendered outside StoreContext");
  return store;
}

export function createStore(files: Record<string, string>) {
  const notices = new Notices();
  const workspace = new Workspace(files, notices);
  const engine = new EngineClient();
  const planner = new Planner(engine, workspace.contents);
  const layout = {
    /** The output panel that is open. */
    panel: signal("Plan"),
    /** On a narrow screen, whether the code covers the output. */
    codeInFront: signal(true),
    treeOpen: signal(false),
  };
  const editor = new Editor(workspace, planner, notices, reveal);
  const timeline = new Timeline(workspace, planner, notices);
  const runner = new Runner({ engine, workspace, planner, editor, timeline, notices });
  const console = new Console(planner, runner);

  /** Shows a place in the source. */
  function reveal(range: Range): void {
    if (!workspace.files.value.has(range.filename)) return;
    layout.codeInFront.value = true;
    editor.reveal(range);
  }

  function showFile(path: string): void {
    if (!workspace.files.value.has(path)) return;
    layout.codeInFront.value = true;
    workspace.active.value = path;
  }

  function showPanel(name: string): void {
    layout.codeInFront.value = false;
    layout.panel.value = name;
  }

  return {
    notices,
    workspace,
    engine,
    planner,
    editor,
    timeline,
    runner,
    console,
    layout,
    reveal,
    showFile,
    showPanel,
  };
}
