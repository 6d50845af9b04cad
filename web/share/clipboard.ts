/** Call it during a click. The text may come later, or never. Gives whether it was copied. */
export async function copy(text: Promise<string | undefined>): Promise<boolean> {
  const wanted = text.then((given) => given ?? Promise.reject(new Error("there is nothing to copy")));
  const blob = wanted.then((given) => new Blob([given], { type: "text/plain" }));
  // Without `ClipboardItem` nothing awaits the blob, and its rejection would be reported as unhandled.
  blob.catch(() => undefined);
  try {
    if (globalThis.ClipboardItem) await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    else await navigator.clipboard.writeText(await wanted);
    return true;
  } catch {
    return false;
  }
}
