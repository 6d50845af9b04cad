// Gets a root's files from the project that a workspace was opened from in part.
import { useLazyDialog } from "../share/useLazyDialog.js";
import { useStore } from "../store/index.js";
import { messageOf } from "../words.js";
import type { Origin } from "./origin.js";
import { heldSources } from "./project.js";
import { addRoot } from "./roots.js";

/** `get` asks first if the files are on another host. `shown` is that dialog, for the caller's own output. */
export function useRootFiles() {
  const store = useStore();
  const { notices } = store;
  const { shown, open } = useLazyDialog();
  const get = ({ name, ref }: Origin, root: string) => {
    const source = heldSources.get(name);
    if (source) {
      addRoot(store, source, root).catch((error) => notices.fail(`\`${root}\` was not opened: ${messageOf(error)}`));
    } else if (ref === undefined) {
      notices.fail(`The files of \`${root}\` were not opened. Open the folder or the zip again to get them.`);
    } else {
      open(async (close) => {
        const { RootDialog } = await import("./AddressDialog.js");
        return <RootDialog name={name} tag={ref} root={root} onClose={close} />;
      });
    }
  };
  return { shown, get };
}
