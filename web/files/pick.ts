// Gets files from the browser: from a file input, or from a drop.
import { count } from "../words.js";
import { isClutter, MAX_LISTED, type Picked } from "./intake.js";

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
      if (picked.length > MAX_LISTED) throw new Error(`it has more than ${count(MAX_LISTED, "file")}`);
    }
  }
  return picked;
}
