import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";

interface Props {
  class: string;
  title?: string;
  /** Asks for a folder, and not for files. */
  folder?: boolean;
  /** The list is emptied as soon as this returns. */
  onFiles(files: FileList): void;
  children: ComponentChildren;
}

/** A button that opens the browser's file picker. */
export function FileButton({ folder, onFiles, ...button }: Props) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" {...button} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        hidden
        multiple
        {...(folder ? { webkitdirectory: true } : {})}
        onChange={({ currentTarget }) => {
          if (currentTarget.files?.length) onFiles(currentTarget.files);
          // Otherwise picking the same file again would not count as a change.
          currentTarget.value = "";
        }}
      />
    </>
  );
}
