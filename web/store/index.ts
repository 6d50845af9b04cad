// Everything that the page knows, as signals. Components read it and call its methods; they hold only view state.
import { signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { RealPlan, Root } from "../../wasm/js/generated/types.js";
import type { Scenario } from "../../wasm/js/scenario/scenario.js";
import type { Content, Range } from "../../wasm/js/types.js";
import { Editor } from "../editor/editor.js";
import { EngineClient } from "../engine/client.js";
import { Console } from "./console.js";
import { Notices } from "./notices.js";
import { Planner } from "./planner.js";
import { type Replaying, replay } from "./replay.js";
import { Runner } from "./runner.js";
import { Timeline } from "./timeline.js";
import { Workspace } from "./workspace.js";

/** The state of one playground: the main page, a lesson or an embed. */
export type Store = ReturnType<typeof createStore>;

export const StoreContext = createContext<Store | undefined>(undefined);

/** The store that the component is rendered in. Throws if there is none. */
export function useStore(): Store {
  const store = useContext(StoreContext);
  if (!store) throw new Error("a component was rendered outside StoreContext");
  return store;
}

/** It touches neither the address nor any storage, so a page can have many. */
export function createStore(files: Record<string, Content>, engine = new EngineClient()) {
  const notices = new Notices();
  const workspace = new Workspace(files, notices);
  /** A scenario whose files are on screen, and whose commands wait for the engine. There is no plan meanwhile. */
  const unplayed = signal<Scenario | undefined>(undefined);
  const replaying = signal<Replaying | undefined>(undefined);
  const planner: Planner = new Planner(engine, workspace.contents, async () => {
    // The first call comes before the other parts exist.
    await undefined;
    if (unplayed.peek()) await replay({ engine, workspace, timeline, console, notices, unplayed, replaying });
  });
  const layout = {
    /** The output panel that is open. */
    panel: signal("Plan"),
    /** On a narrow screen, whether the code covers the output. */
    codeInFront: signal(true),
    treeOpen: signal(false),
    /** The one Why? that is open. */
    why: signal<string | undefined>(undefined),
    /** The note that goes with a link to this work. */
    note: signal(""),
    /** The plan as text, where it is known before the engine has started. */
    preview: signal<string | undefined>(undefined),
  };
  const editor = new Editor(workspace, planner, notices, reveal);
  engine.followKeys(editor.view.dom);
  const timeline = new Timeline(workspace, planner, notices);
  const runner = new Runner({ engine, workspace, planner, editor, timeline, notices, unplayed });
  const console = new Console(planner, runner, engine);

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
    unplayed,
    /** How far the replay of `unplayed` has come, while it runs. */
    replaying,
    /** The root modules on offer, the likeliest first. Empty until they are known, and where there is no choice. */
    roots: signal<readonly Root[]>([]),
    /** A plan of the real tool's, which covers the work while it is shown. It may hold secrets, so it is never saved. */
    realPlan: signal<(RealPlan & { name: string }) | undefined>(undefined),
    reveal,
    showFile,
    showPanel,
    /** For a store that leaves the page for good. Its effects watch only its own signals, and go with it. */
    dispose: () => editor.view.destroy(),
  };
}
