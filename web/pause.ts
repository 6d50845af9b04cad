/** Does `work` after a pause, unless the function that it gives is called first. Work under way can ask about that. */
export function afterPause(milliseconds: number, work: (isWanted: () => boolean) => unknown): () => void {
  let isWanted = true;
  const timer = setTimeout(() => work(() => isWanted), milliseconds);
  return () => {
    isWanted = false;
    clearTimeout(timer);
  };
}
