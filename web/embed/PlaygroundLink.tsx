// The link that takes an embed's work to the playground.
//
// Invariant: its address never holds what was typed into a masked input. The rest is the host page's own example.
import { withoutPinned } from "../../wasm/js/download/pins.js";
import { encodeLink } from "../../wasm/js/scenario/link.js";
import { type Reviewer, review, settingsIn } from "../../wasm/js/scenario/review.js";
import type { Scenario } from "../../wasm/js/scenario/scenario.js";
import { type Store, useStore } from "../store/index.js";
import { scenarioOf } from "../store/scenario-of.js";
import { SITE } from "../ui/route.js";
import { messageOf } from "../words.js";

/** A real link, so that it can be copied or opened elsewhere. Its address is brought up to date just before. */
export function PlaygroundLink() {
  const store = useStore();
  const update = async (event: Event) => {
    const anchor = event.currentTarget as HTMLAnchorElement;
    const isClick = event.type === "click";
    const scenario = scenarioOf(store);
    const hasInputs = scenario.steps.some(({ kind }) => kind === "input");
    // The browser would follow the link before the engine has answered.
    if (isClick && hasInputs) event.preventDefault();
    try {
      anchor.href = SITE + encodeLink(withoutPinned(hasInputs ? await withoutSecretInputs(store, scenario) : scenario));
      if (isClick && hasInputs) window.open(anchor.href, "_blank", "noopener");
    } catch (error) {
      if (!isClick) return;
      event.preventDefault();
      store.notices.fail(messageOf(error));
    }
  };
  return (
    <a
      class="button quiet"
      href={SITE}
      target="_blank"
      rel="noopener"
      onPointerEnter={update}
      onFocus={update}
      onClick={update}
    >
      Open in playground
    </a>
  );
}

async function withoutSecretInputs({ engine }: Store, scenario: Scenario): Promise<Scenario> {
  const reviewer: Reviewer = (question) => engine.ask("share.review", question);
  const typed = settingsIn(scenario);
  const { items } = await review(reviewer, scenario);
  const keep = items.map(({ id }) => id).filter((id) => !typed.includes(id));
  return keep.length === items.length ? scenario : (await review(reviewer, scenario, { keep })).scenario;
}
