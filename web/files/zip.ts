// Lists a zip's files. Loaded on demand.
//
// Invariant: an entry is never inflated past the size that the zip's directory gave for it.
import { BlobReader, type FileEntry, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { messageOf } from "../words.js";
import { MAX_LISTED, type Unread } from "./intake.js";

/** Inflates nothing until a file is read. Throws what the user should read. */
export async function listZip(blob: Blob): Promise<Unread[]> {
  // Paths are judged one by one later, so that a bad one does not cost the rest.
  const options = { useWebWorkers: false, checkCrc32: true, filenameValidation: "tolerant" } as const;
  const files: Unread[] = [];
  let entries = 0;
  try {
    for await (const entry of new ZipReader(new BlobReader(blob), options).getEntriesGenerator()) {
      if (++entries > MAX_LISTED) throw new Error("it has more than 100,000 entries");
      // Windows PowerShell writes backslashes, and some tools start each path with `./`.
      const path = entry.filename.replaceAll("\\", "/").replace(/^\.\//, "");
      if (entry.directory || path.endsWith("/")) continue;
      files.push({
        path,
        size: entry.uncompressedSize,
        read: () => inflate(entry),
        readStart: (length) => inflate(entry, length),
      });
    }
  } catch (error) {
    throw new Error(`this zip cannot be read (${messageOf(error)})`);
  }
  return files;
}

/** With `wanted`, it stops after that many bytes. */
async function inflate(entry: FileEntry, wanted = Number.POSITIVE_INFINITY): Promise<Uint8Array> {
  if (entry.encrypted) throw new Error("this zip needs a password, so unpack it first");
  const bytes = new Uint8Array(Math.min(wanted, entry.uncompressedSize));
  let length = 0;
  const sink = new WritableStream<Uint8Array>({
    write(chunk) {
      const fitting = chunk.subarray(0, bytes.length - length);
      bytes.set(fitting, length);
      length += fitting.length;
      if (fitting.length < chunk.length) throw new Error("it is larger than the zip says");
    },
  });
  try {
    await entry.getData(sink);
  } catch (error) {
    if (length === wanted) return bytes;
    throw new Error(`\`${entry.filename}\` in this zip cannot be read (${messageOf(error)})`);
  }
  return bytes.subarray(0, length);
}
