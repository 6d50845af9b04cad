// Words for a POSIX shell, and which paths may be written to a disk.

/** One word, in which nothing is expanded. */
export function shellWord(text: string): string {
  return /^[\w=./:,@+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** The line that a shell reads as these words. */
export function commandLine(words: readonly string[]): string {
  return words.map(shellWord).join(" ");
}

/** Whether the path could name something outside the folder that it is read in, on any system. */
export function leavesFolder(path: string): boolean {
  // Windows drops spaces and dots from the end of a name.
  return /^([/\\~]|[a-z]:)/i.test(path) || path.split(/[/\\]/).some((name) => /^\.[. ]+$/.test(name));
}

/** Whether a file of this path can be unpacked, stays inside its folder and makes no tool run anything. */
export function isPortable(path: string): boolean {
  const usable = (name: string) => !/^(\.?|\.git[. ]*)$/i.test(name) && new TextEncoder().encode(name).length < 256;
  return !leavesFolder(`./${path}`) && !/^[a-z]:|[\\\p{Cc}\p{Cs}]/iu.test(path) && path.split("/").every(usable);
}
