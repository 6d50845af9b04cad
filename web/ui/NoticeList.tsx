import { useStore } from "../store/index.js";
import { Icon, IconButton } from "./Icon.js";
import { once } from "./once.js";
import { Prose } from "./Prose.js";

/** Older notices wait their turn behind these. */
const NOTICES_SHOWN = 3;

/** The latest notices, in a region that screen readers announce. */
export function NoticeList() {
  const { notices } = useStore();
  return (
    <div class="notices" aria-live="polite">
      {notices.shown.value.slice(-NOTICES_SHOWN).map(({ id, text, action, failed, busy }) => (
        <div key={id} class="notice">
          {failed && <Icon name="error" />}
          {busy && <span class="busy" />}
          <p>
            <Prose text={text} />
          </p>
          {action && (
            <button
              type="button"
              class="link"
              onClick={once(() => {
                notices.dismiss(id);
                action.run();
              })}
            >
              {action.title}
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={once(() => notices.dismiss(id))} />
        </div>
      ))}
    </div>
  );
}
