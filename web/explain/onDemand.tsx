import { signal } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** A component whose code is fetched when it is first shown. */
export function onDemand<P extends object>(load: () => Promise<FunctionComponent<P>>): FunctionComponent<P> {
  const loaded = signal<FunctionComponent<P>>(() => null);
  const Missing = () => <p class="remark">This could not be downloaded. Check your connection.</p>;
  return (props) => {
    useLayoutEffect(() => {
      load()
        .catch(() => Missing)
        .then((component) => {
          loaded.value = component;
        });
    }, []);
    const Loaded = loaded.value;
    return <Loaded {...props} />;
  };
}
