// Both tools' answers side by side, under the rules that make them differ.
import type { ComponentChildren } from "preact";
import { DIALECT_IDS, DIALECTS, otherDialect, releaseOf } from "../../wasm/js/dialect.js";
import type { BothTexts, Comparison } from "../../wasm/js/generated/types.js";
import type { Range } from "../../wasm/js/types.js";
import { useStore } from "../store/index.js";
import { LongText } from "../ui/LongText.js";
import { useModal } from "../ui/ModalForm.js";
import { Place } from "../ui/Place.js";
import { Prose } from "../ui/Prose.js";
import { count } from "../words.js";
import { chooseDialect } from "./preference.js";

/** Opens when it is rendered. The caller stops rendering it in `onClose`. */
export function CompareDialog({ comparison, onClose }: { comparison: Comparison; onClose(): void }) {
  const store = useStore();
  const dialog = useModal();
  const { verdict, rules, differences, omitted, answers } = comparison;
  const other = otherDialect(store.planner.dialect.value);
  // The page behind a modal cannot take the focus, so the dialog closes first.
  const closing = (then: () => void) => {
    dialog.current?.close();
    then();
  };
  const place = (range: Range, i = 0) => (
    <Place key={i} range={range} onReveal={() => closing(() => store.reveal(range))} />
  );
  return (
    <dialog ref={dialog} class="compare" aria-labelledby="compare-title" onClose={onClose}>
      <h2 id="compare-title">
        {verdict === "different" ? "The two tools answer differently" : "The same plan, printed differently"}
      </h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section class="compare-body" aria-label="Comparison" tabIndex={0} autofocus>
        {rules.length > 0 && <h3>Why</h3>}
        {rules.map(({ name, subject, says, ranges }) => (
          <Pair key={name} texts={says} isProse>
            <Prose text={subject} /> {ranges.map(place)}
          </Pair>
        ))}
        <h3>What differs</h3>
        {differences.map(({ subject, range, says }) => (
          <Pair key={subject} texts={says}>
            {!(range && subject.startsWith(`${range.filename}:`)) && <span class="mono">{subject}</span>}{" "}
            {range && place(range)}
          </Pair>
        ))}
        {omitted > 0 && <p>{count(omitted, "more difference")} not shown.</p>}
        <details>
          <summary>Both answers in full</summary>
          <Pair texts={answers} />
        </details>
      </section>
      <footer>
        <button type="button" class="button" onClick={() => closing(() => chooseDialect(other, store))}>
          Switch to {DIALECTS[other].product}
        </button>
        <button type="button" class="button primary" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </footer>
    </dialog>
  );
}

/** A text of each tool's, under the heading in `children`. */
function Pair({ texts, isProse, children }: { texts: BothTexts; isProse?: boolean; children?: ComponentChildren }) {
  return (
    <div class="compare-pair">
      {children && <h4>{children}</h4>}
      <dl>
        {DIALECT_IDS.map((id) => (
          <div key={id}>
            <dt>{releaseOf(id)}</dt>
            <dd class={isProse || !texts[id] ? undefined : "mono"}>
              {isProse ? (
                <Prose text={`${texts[id]}.`} />
              ) : texts[id] ? (
                <LongText text={texts[id]} />
              ) : (
                <em>Nothing</em>
              )}
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
