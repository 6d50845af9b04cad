// Stands in for the editor while the open file is not UTF-8, and lets the user convert it.
//
// Invariant: nothing is guessed. The user names the encoding, and sees the text before it replaces the bytes.
import { useSignal } from "@preact/signals";
import { useStore } from "../store/index.js";
import { count } from "../words.js";
import { once } from "./once.js";

/** Labels that `TextDecoder` knows. */
const ENCODINGS = [
  "Windows-1252",
  "UTF-16LE",
  "UTF-16BE",
  "Windows-1250",
  "Windows-1251",
  "Shift_JIS",
  "GBK",
  "Big5",
  "EUC-KR",
];
const PREVIEW_BYTES = 4000;

/** Shows the size of a file that is kept as bytes, and its start in an encoding that the user picks. */
export function BytesView({ path, bytes }: { path: string; bytes: Uint8Array }) {
  const { workspace, editor, notices } = useStore();
  const encoding = useSignal("");
  const convert = () => {
    try {
      editor.convert(path, new TextDecoder(encoding.value, { fatal: true }).decode(bytes));
    } catch {
      notices.fail(`\`${path}\` is not ${encoding.value}, so it was left as it is.`);
    }
  };
  const preview = encoding.value && new TextDecoder(encoding.value).decode(bytes.subarray(0, PREVIEW_BYTES));
  return (
    <div class="empty bytes">
      <strong>Not a text file in UTF-8</strong>
      <p>
        Its {count(bytes.length, "byte")} are kept as they are, so hashes and <code>filebase64</code> match the
        original.
      </p>
      <select
        class="field"
        aria-label="Encoding"
        onChange={({ currentTarget }) => (encoding.value = currentTarget.value)}
      >
        <option value="">Read it as…</option>
        {ENCODINGS.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      {preview && (
        <textarea class="field" aria-label="Start of the file" readOnly rows={10} wrap="off" value={preview} />
      )}
      {preview && !workspace.readOnly && (
        <button type="button" class="button" onClick={once(convert)}>
          Convert to UTF-8
        </button>
      )}
    </div>
  );
}
