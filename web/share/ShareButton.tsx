import { useStore } from "../store/index.js";
import { copy } from "./clipboard.js";
import { useLazyDialog } from "./useLazyDialog.js";

/** Shares the store that it is rendered in, which may be a lesson's. */
export function ShareButton() {
  const store = useStore();
  const { shown, open } = useLazyDialog();
  const share = () => {
    const loading = import("./ShareDialog.js");
    const sharing = loading.then(({ share }) => share(store));
    // Safari allows the clipboard only during the click itself.
    const clearLink = async () => {
      const [{ isClear }, shared] = await Promise.all([loading, sharing]);
      return shared && isClear(shared) ? shared.link : undefined;
    };
    const copied = copy(clearLink());
    return open(async (close) => {
      const [{ ShareDialog }, shared] = await Promise.all([loading, sharing]);
      return shared && <ShareDialog key={shared} first={shared} copied={copied} onClose={close} />;
    });
  };
  return (
    <>
      <button
        type="button"
        class="button share-button"
        title="Copy a link to all of this, or export it"
        aria-haspopup="dialog"
        onClick={share}
      >
        Share
      </button>
      {shown}
    </>
  );
}
