// Everything that a diagnostic says below its summary. The Problems list, hovers and the console share it.
import type { Diagnostic, Fix, Range } from "../../wasm/js/types.js";
import type { Files } from "../files/contents.js";
import { FixButton } from "../fixes/FixButton.js";
import { Place } from "./Place.js";
import { Prose } from "./Prose.js";

interface Props {
  diagnostic: Omit<Diagnostic, "severity" | "summary"> & Partial<Pick<Diagnostic, "severity">>;
  /** The files that its ranges refer to. With them, the fix of a piece of advice is shown before it is made. */
  files?: Files;
  onReveal(range: Range): void;
  /** Without it, no fix is offered. */
  onFix?(fix: Fix): void;
}

/** The detail, the labels, the hints and the fix, in that order. */
export function Explanation({ diagnostic: { severity, detail, labels, hints, fix }, files, onReveal, onFix }: Props) {
  return (
    <div class="explanation">
      {detail && (
        <p>
          <Prose text={detail} />
        </p>
      )}
      {labels.map(({ message, range }, i) => (
        <p key={i}>
          {inWorkspace(range) && <Place range={range} onReveal={onReveal} />} <Prose text={message} />
        </p>
      ))}
      {hints.map((hint, i) => (
        <p key={i}>
          <span class="hint">Hint</span> <Prose text={hint} />
        </p>
      ))}
      {fix && onFix && <FixButton fix={fix} files={severity === "advice" ? files : undefined} onFix={onFix} />}
    </div>
  );
}

/** A name in angle brackets, such as `<console-input>`, is not a file that the editor can show. */
export function inWorkspace({ filename }: Range): boolean {
  return !/^<.*>$/.test(filename);
}
