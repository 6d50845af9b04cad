// The left half: the files of one folder as tabs, the tree of all files, and the editor.

import { useComputed, useSignal } from "@preact/signals";
import { useCallback, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { isLesson } from "../../wasm/js/course/find.js";
import { STAND_INS_FILE } from "../../wasm/js/scenario/scenario.js";
import { usesCrlf } from "../editor/document.js";
import { folderOf, isAside, isDownloaded, isMarkdown, nameOf, shortened } from "../files/paths.js";
import { pathInRoot, rootOf } from "../store/flags.js";
import { useStore } from "../store/index.js";
import { firstToShow } from "../store/workspace.js";
import { BytesView } from "./BytesView.js";
import { FileTree, useBrokenPaths } from "./FileTree.js";
import { Icon, IconButton } from "./Icon.js";
import { once } from "./once.js";
import { onDemand } from "./onDemand.js";
import { type Naming, PathDialog } from "./PathDialog.js";

const Readme = onDemand(async () => (await import("./Readme.js")).Readme, "empty");

/** Also has the buttons that create, rename and delete files. */
export function Code() {
  const { workspace, layout, editor, planner } = useStore();
  const naming = useSignal<Naming | undefined>(undefined);
  const active = workspace.active.value;
  const editsMarkdown = useSignal(false);
  useMemo(() => {
    const files = workspace.contents.peek();
    // A file that has just been made has nothing to read yet, and a lesson is read in its course.
    editsMarkdown.value = files.get(active ?? "") === "" || isLesson(active ?? "", (path) => files.has(path));
  }, [active]);
  const isProse = isMarkdown(active ?? "") && typeof workspace.contents.peek().get(active ?? "") === "string";
  const isRendered = isProse && !editsMarkdown.value;
  const rename = (path: string) => {
    naming.value = { renaming: path };
  };
  const create = () => {
    const isOwn = active !== undefined && !isAside(active) && !isDownloaded(active);
    naming.value = { folder: isOwn ? folderOf(active) : pathInRoot(rootOf(planner.flags.value), "") };
  };
  const placeTools = useCallback((slot: HTMLElement | null) => slot?.append(editor.tools), [editor]);
  const toggleTree = () => {
    layout.treeOpen.value = !layout.treeOpen.value;
  };
  return (
    <section class="code" id="panel-Code" aria-label="Code">
      <div class="bar">
        <IconButton icon="sidebar" label="All files" pressed={layout.treeOpen.value} onClick={toggleTree} />
        {active !== undefined && <FileTabs active={active} onRename={rename} />}
        <IconButton icon="plus" label="New file" onClick={create} />
        <span class="spacer" />
        <LineEnds />
        {active !== undefined && (
          <>
            {isProse && (
              <IconButton
                icon="code"
                label="Show the source"
                pressed={!isRendered}
                onClick={() => (editsMarkdown.value = isRendered)}
              />
            )}
            <div ref={placeTools} hidden={isRendered} />
            {workspace.isPinned(active) ? (
              <span class="badge" title="This file belongs to a downloaded module">
                Read-only
              </span>
            ) : (
              <>
                <IconButton icon="pencil" label="Rename file" onClick={() => rename(active)} />
                <IconButton icon="bin" label="Delete file" onClick={once(() => workspace.remove(active))} />
              </>
            )}
          </>
        )}
      </div>
      <div class="code-body">
        {layout.treeOpen.value && <FileTree onRename={rename} />}
        <FileView onCreate={create} hidden={isRendered} />
        {isRendered && <Readme key={active} path={active ?? ""} />}
        <WayOut />
      </div>
      {naming.value && (
        <PathDialog
          naming={naming.value}
          onClose={() => {
            naming.value = undefined;
          }}
        />
      )}
    </section>
  );
}

function FileTabs({ active, onRename }: { active: string; onRename(path: string): void }) {
  const { workspace, layout, planner } = useStore();
  const broken = useBrokenPaths();
  const strip = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (active) strip.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [active]);
  const root = pathInRoot(rootOf(planner.flags.value), "");
  // The cloud file has a folder to itself, which would leave no tab to go back by.
  const folder = isAside(active) ? root : folderOf(active);
  const standIns = pathInRoot(folder, STAND_INS_FILE);
  const hasTab = (path: string) =>
    isDownloaded(path) ? folderOf(path) === folder : !isAside(path) || path === standIns;
  const paths = workspace.paths.value.filter((path) => path === active || hasTab(path));
  // A few files all get a tab. Otherwise the tree leads to the other folders.
  const few = paths.length <= 6 && !layout.treeOpen.value && !isDownloaded(active);
  const rootFile = isDownloaded(active) && firstToShow(workspace.paths.value.filter((path) => folderOf(path) === root));
  return (
    <nav ref={strip} class="file-tabs" aria-label="Files">
      {rootFile && (
        <IconButton icon="back" label="Back to your code" onClick={() => (workspace.active.value = rootFile)} />
      )}
      {!few && folder && (
        <span class="folder" title={folder}>
          {shortened(folder)}/
        </span>
      )}
      {paths
        .filter((path) => few || path === active || path === standIns || folderOf(path) === folder)
        .map((path) => (
          <button
            key={path}
            type="button"
            class={path === standIns ? "tab made-up" : "tab"}
            aria-current={path === active}
            title={broken.has(path) ? "Has errors" : undefined}
            onClick={() => {
              workspace.active.value = path;
            }}
            onDblClick={() => onRename(path)}
          >
            {few && path !== standIns ? path : nameOf(path)}
            {broken.has(path) && <Icon name="error" />}
          </button>
        ))}
    </nav>
  );
}

/** Tab indents in the editor, so whoever arrives by Tab is told how to go on. */
function WayOut() {
  const { view } = useStore().editor;
  const shown = useSignal(false);
  useLayoutEffect(() => {
    const listening = new AbortController();
    const on = (type: string, listener: (event: KeyboardEvent) => void) =>
      view.contentDOM.addEventListener(type, listener as EventListener, { signal: listening.signal });
    let pressedHere = false;
    on("keydown", () => (pressedHere = true));
    on("keyup", ({ key }) => (shown.value ||= key === "Tab" && !pressedHere));
    on("blur", () => (shown.value = pressedHere = false));
    return () => listening.abort();
  }, [view, shown]);
  return shown.value ? <p class="way-out">Esc, then Tab, leaves the editor</p> : null;
}

function LineEnds() {
  const { workspace } = useStore();
  const crlf = useComputed(() => {
    const editor = workspace.files.value.get(workspace.active.value ?? "")?.editor;
    return editor !== undefined && usesCrlf(editor);
  });
  if (!crlf.value) return null;
  return (
    <span class="badge" title="This file's lines end in CRLF, and so do the ones you add">
      CRLF
    </span>
  );
}

/** The editor, or a stand-in for it if the open file is not text or there are no files. */
export function FileView({ onCreate, hidden }: { onCreate(): void; hidden?: boolean }) {
  const { workspace, editor } = useStore();
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (host.current) editor.mount(host.current);
  }, [editor]);
  /** The bytes of a file that is not text, or what else is open. */
  const open = useComputed(() => {
    const content = workspace.contents.value.get(workspace.active.value ?? "");
    return content === undefined ? "nothing" : typeof content === "string" ? "text" : content;
  }).value;
  const path = workspace.active.value ?? "";
  return (
    <>
      <div ref={host} class="editor" hidden={hidden || open !== "text"} />
      {typeof open === "object" && <BytesView key={path} path={path} bytes={open} />}
      {open === "nothing" && (
        <div class="empty">
          <strong>No files</strong>
          {!workspace.readOnly && (
            <>
              <p>Drop files, a folder or a zip here.</p>
              <button type="button" class="button" onClick={onCreate}>
                Start a file
              </button>
            </>
          )}
        </div>
      )}
    </>
  );
}
