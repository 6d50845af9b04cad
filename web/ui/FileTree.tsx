// The tree of all files, and which of them have errors.

import { useComputed, useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { isDownloaded, isWithin, nameOf } from "../files/paths.js";
import { useStore } from "../store/index.js";
import { Chevron, Icon, IconButton } from "./Icon.js";
import { once } from "./once.js";

interface Row {
  path: string;
  /** Undefined for a file. */
  open?: boolean;
}

/** Up to this many files, every folder starts open. */
const SMALL_TREE = 30;
/** A link can hold a path of any depth. Folders below this one get no row. */
const DEEPEST = 32;

/** In a large tree, only the folders around the open file start open. */
export function FileTree({ onRename }: { onRename(path: string): void }) {
  const { workspace } = useStore();
  const toggled = useSignal<ReadonlyMap<string, boolean>>(new Map());
  const broken = useBrokenPaths();
  const active = workspace.active.value ?? "";
  const paths = workspace.paths.value;
  const isSmall = paths.filter((path) => !isDownloaded(path)).length <= SMALL_TREE;
  const isOpen = (folder: string) =>
    toggled.value.get(folder) ?? ((isSmall && !isDownloaded(`${folder}/modules/`)) || isWithin(active, folder));
  return (
    <nav class="file-tree" aria-label="File tree">
      <ul>
        {visibleRows(paths, isOpen).map(({ path, open }) => (
          <li key={path} class={path === active ? "current" : undefined}>
            <button
              type="button"
              class="name"
              style={{ "--depth": path.split("/", DEEPEST + 1).length - 1 }}
              title={path}
              aria-expanded={open}
              aria-current={path === active}
              onClick={() => {
                if (open === undefined) workspace.active.value = path;
                else toggled.value = new Map(toggled.value).set(path, !open);
              }}
            >
              <span class="marker">
                {open === undefined ? broken.has(path) && <Icon name="error" /> : <Chevron open={open} />}
              </span>
              <span class="text">{nameOf(path)}</span>
            </button>
            <span class="actions">
              <IconButton icon="pencil" label={`Rename ${path}`} onClick={() => onRename(path)} />
              <IconButton icon="bin" label={`Delete ${path}`} onClick={once(() => workspace.remove(path))} />
            </span>
          </li>
        ))}
      </ul>
    </nav>
  );
}

/** The files that have errors. It renders its component again only when they change. */
export function useBrokenPaths(): ReadonlySet<string> {
  const { planner } = useStore();
  const joined = useComputed(() => {
    const errors = planner.planned.value?.diagnostics.filter(({ severity }) => severity === "error") ?? [];
    return [...new Set(errors.map(({ range }) => range?.filename))].join("\0");
  }).value;
  return useMemo(() => new Set(joined.split("\0")), [joined]);
}

function visibleRows(paths: readonly string[], isOpen: (folder: string) => boolean): Row[] {
  const rows = new Map<string, Row>();
  for (const path of paths) {
    const names = path.split("/", DEEPEST + 1);
    const folders = names.slice(1).map((_, depth) => names.slice(0, depth + 1).join("/"));
    const isShown = folders.filter(Boolean).every((folder) => {
      rows.set(folder, { path: folder, open: isOpen(folder) });
      return isOpen(folder);
    });
    if (isShown) rows.set(path, { path });
  }
  return [...rows.values()];
}
