// The outcome of each `run` block, by file.
import type { Result } from "../../wasm/js/types.js";
import { Icon, type IconName } from "./Icon.js";

const ICONS: Record<string, IconName> = { pass: "check", fail: "error", error: "error" };

interface Props {
  tests: NonNullable<Result["tests"]>;
  text: string | null;
  conclusion: string | undefined;
}

/** What the command printed is folded away below its conclusion. */
export function TestResults({ tests, text, conclusion }: Props) {
  const files = [...new Set(tests.map(({ file }) => file))];
  return (
    <div class="tests">
      {files.map((file) => (
        <div key={file}>
          <p class="place">{file}</p>
          <ul aria-label={file}>
            {tests
              .filter((test) => test.file === file)
              .map(({ run, status }) => (
                <li key={run}>
                  <Icon name={ICONS[status] ?? "minus"} /> <span class="mono">{run}</span>{" "}
                  <span class="badge">{status}</span>
                </li>
              ))}
          </ul>
        </div>
      ))}
      {text && (
        <details>
          <summary>{conclusion}</summary>
          <pre>{text}</pre>
        </details>
      )}
    </div>
  );
}
