// Everything that a diagnostic says below its summary. The Problems list, hovers and the console share it.
import type { Diagnostic, Range } from "../../wasm/js/types.js";
import { Prose } from "./Prose.js";

interface Props {
  diagnostic: Omit<Diagnostic, "severity" | "summary">;
  onReveal(range: Range): void;
  /** Without it, no fix is offered. */
  onFix?(fix: NonNullable<Diagnostic["fix"]>): void;
}

export function Explanation({ diagnostic: { detail, labels, hints, fix }, onReveal, onFix }: Props) {
  return (
    <div class="explanation">
      {detail && (
        <p>
          <Prose text={detail} />
        </p>
      )}
      {labels.map(({ message, range }, i) => (
        <p key={i}>
          {inWorkspace(range) && (
            <button type="button" class="link place" onClick={() => onReveal(range)}>
              {range.filename}:{range.start.line}
            </button>
          )}{" "}
          <Prose text={message} />
        </p>
      ))}
      {hints.map((hint, i) => (
        <p key={i}>
          <span class="hint">Hint</span> <Prose text={hint} />
        </p>
      ))}
      {fix && onFix && (
        <button type="button" class="button fix" onClick={() => onFix(fix)}>
          Fix: <Prose text={fix.title} />
        </button>
      )}
    </div>
  );
}

/** A name in angle brackets, such as `<console-input>`, is not a file that the editor can show. */
export function inWorkspace({ filename }: Range): boolean {
  return !/^<.*>$/.test(filename);
}
