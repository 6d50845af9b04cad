import { signal } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { useLayoutEffect } from "preact/hooks";

/**
 * A component whose code is fetched when it is first shown. After a failure, it is asked for each time that it shows.
 * `look` is the class of the message that stands in for it meanwhile.
 */
export function onDemand<P extends object>(
  load: () => Promise<FunctionComponent<P>>,
  look = "remark",
): FunctionComponent<P> {
  const loaded = signal<FunctionComponent<P>>(() => null);
  const Missing = () => <p class={look}>This could not be downloaded. Check your connection.</p>;
  return (props) => {
    const isHidden = "visible" in props && !props.visible;
    useLayoutEffect(() => {
      if (isHidden) return;
      load()
        .catch(() => Missing)
        .then((component) => {
          loaded.value = component;
        });
    }, [isHidden]);
    const Loaded = loaded.value;
    return <Loaded {...props} />;
  };
}
