// In place of an empty plan: what exists, what the last apply did to each object, and the outputs.
import { useStore } from "../store/index.js";
import type { Planned } from "../store/planner.js";
import { LongText } from "../ui/LongText.js";
import { count } from "../words.js";
import { Paged } from "./parts.js";
import { useWorld } from "./useWorld.js";

const DONE: Record<string, string> = { create: "created", update: "changed", delete: "destroyed" };

/** Only for a whole plan that has nothing to change. */
export function Made({ planned }: { planned: Planned }) {
  const { timeline, showPanel } = useStore();
  const world = useWorld(planned);
  const result = timeline.latest.value?.command?.result;
  const done = new Map<string, string>();
  for (const { action, address } of (result?.ok && result.events) || []) {
    const word = DONE[action];
    if (word) done.set(address, done.has(address) ? "replaced" : word);
  }
  const existing = world?.objects.filter(({ mode }) => mode === "managed").map(({ address }) => address) ?? [];
  const addresses = [...new Set([...done.keys(), ...existing])];
  if (world === undefined) return null;
  if (!world || !(addresses.length || world.outputs.length)) {
    return (
      <div class="empty">
        <strong>Nothing to do</strong>
        <p>Add a resource or an output, and it shows up here.</p>
      </div>
    );
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it can scroll, which a keyboard must be able to do.
    <section class="scroller made" aria-label="What exists" tabIndex={0}>
      <p>
        <strong>{result?.ok && result.events ? "Applied, in the pretend cloud." : "Everything is up to date."}</strong>{" "}
        Edit the code to see the next plan.
      </p>
      {addresses.length > 0 && (
        <>
          <h3>
            {count(existing.length, "object")}{" "}
            <button type="button" class="link" onClick={() => showPanel("State")}>
              See the values
            </button>
          </h3>
          <Paged items={addresses}>
            {(address) => (
              <p key={address}>
                <span class="mono">{address}</span>{" "}
                {done.has(address) && <span class="badge">{done.get(address)}</span>}
              </p>
            )}
          </Paged>
        </>
      )}
      {world.outputs.length > 0 && <h3>Outputs</h3>}
      <Paged items={world.outputs}>
        {({ name, text, sensitive }) => (
          <pre key={name}>
            {name} = <LongText text={sensitive ? "(sensitive value)" : text} />
          </pre>
        )}
      </Paged>
    </section>
  );
}
