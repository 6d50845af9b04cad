// Makes a double click count as one click.

/**
 * Wraps the handler of a button that changes the work. The browser counts clicks by their place, so this also holds
 * when the first click has put another button under the pointer, as deleting a row of a list does.
 */
export function once<Click extends MouseEvent>(handle: (click: Click) => unknown): (click: Click) => void {
  return (click) => {
    if (click.detail < 2) handle(click);
  };
}
