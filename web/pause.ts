/** Does `work` after a pause, unless the function that it gives is called first. Work under way can ask about that. */
export function afterPause(milliseconds: number, work: (isWanted: () => boolean) => unknown): () => void {
  let isWanted = true;
  const timer = setTimeout(() => work(() => isWanted), milliseconds);
  return () => {
    isWanted = false;
    clearTimeout(timer);
  };
}

/** Ends the present task, so that the page can paint and take input before the work goes on. */
export function nextTask(): Promise<void> {
  // A timer would be slowed to once a second in a tab that is hidden.
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}
