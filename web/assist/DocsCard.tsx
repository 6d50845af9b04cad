// The documentation of one name.
import type { ComponentChildren } from "preact";
import type { Docs } from "../../wasm/js/generated/types.js";
import { Prose } from "../ui/Prose.js";

/** Used by both hover and completion. `children` go at the bottom. */
export function DocsCard({ docs, children }: { docs: Docs; children?: ComponentChildren }) {
  return (
    <div class="docs-card">
      <p class="mono">{docs.title}</p>
      {docs.flags.length > 0 && (
        <p class="flags">
          {docs.flags.map(({ label, isWarning }) => (
            <span key={label} class={isWarning ? "badge tone-destroy" : "badge"}>
              {label}
            </span>
          ))}
        </p>
      )}
      {docs.paragraphs.map((text) => (
        <p key={text}>
          <Prose text={text} />
        </p>
      ))}
      {docs.examples.slice(0, 2).map(({ expression, result }) => (
        <pre key={expression}>{`> ${expression}\n${result}`}</pre>
      ))}
      {docs.link && (
        <a class="link" href={docs.link} target="_blank" rel="noreferrer">
          Documentation
        </a>
      )}
      {children}
    </div>
  );
}
