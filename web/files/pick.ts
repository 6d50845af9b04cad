// Gets files from the browser: from a file input, or from a drop.
import { MAX_WORKSPACE_FILES } from "../../wasm/js/scenario/scenario.js";
import { isClutter, type Picked, TOO_MANY_FILES } from "./intake.js";

/** The files of a picked folder keep their paths within it. */
export function fromInput(files: FileList): Picked[] {
  return [...files].map((file) => ({ path: file.webkitRelativePath || file.name, blob: file }));
}

/** Call it during the drop event: the browser empties `transfer` afterwards. */
export async function fromDrop(transfer: DataTransfer): Promise<Picked[]> {
  const picked: Picked[] = [];
  const pending: FileSystemEntry[] = [];
  for (const item of transfer.items) {
    const entry = item.webkitGetAsEntry();
    const file = entry ? null : item.getAsFile();
    if (entry) pending.push(entry);
    if (file) picked.push({ path: file.name, blob: file });
  }
  for (const entry of pending) {
    const path = entry.fullPath.replace(/^\//, "");
    if (isClutter(path)) continue;
    if (entry.isDirectory) {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      for (let batch = await next(); batch.length; batch = await next()) pending.push(...batch);
    } else {
      const blob = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      picked.push({ path, blob });
      if (picked.length > MAX_WORKSPACE_FILES) throw new Error(TOO_MANY_FILES);
    }
  }
  return picked;
}
