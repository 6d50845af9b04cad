// The HTML that puts a scenario in someone else's page.
//
// Invariant: the element plays the same steps as the scenario, and users' text stays text in it.
import { tidied } from "../../wasm/js/blocks.js";
import { encodeLink } from "../../wasm/js/scenario/link.js";
import { asWritten } from "../../wasm/js/scenario/play.js";
import { printScenario } from "../../wasm/js/scenario/print.js";
import { lastByPath, type Scenario, type Step, type Write } from "../../wasm/js/scenario/scenario.js";
import { FRAGILE } from "../../wasm/js/scenario/words.js";
import { isBookkeeping, isConfiguration } from "../files/paths.js";
import { frameHeight } from "./spec.js";

/** The two forms of HTML that the Share dialog offers. */
export interface Snippets {
  element: string;
  iframe: string;
}

/** `site` is the playground's address. Throws a `LinkError` if the scenario is too large for a link. */
export async function embedSnippets(scenario: Scenario, site: string): Promise<Snippets> {
  const at = (name: string) => escaped(new URL(name, site).href);
  const files = [...asWritten(scenario).files].filter(([path]) => !isBookkeeping(path));
  const height = frameHeight(files.flatMap(([, content]) => (typeof content === "string" ? [content] : [])));
  const panel = scenario.tab ? ` panel="${escaped(scenario.tab.toLowerCase())}"` : "";
  // A dialect that holds from the start reads best as an attribute.
  const [first, ...rest] = scenario.steps;
  const dialect = first?.kind === "dialect" ? ` dialect="${first.dialect}"` : "";
  const blocks = blocksOf(dialect ? { ...scenario, steps: rest } : scenario);
  const script = `<script defer src="${at("embed.js")}"></script>`;
  return {
    element: [script, `<plan-pad${dialect}${panel}>`, ...blocks, "</plan-pad>"].join("\n"),
    iframe: `<iframe src="${at("embed.html")}${encodeLink(scenario)}" title="Planpad example" width="100%" height="${height}" loading="lazy" frameborder="0"></iframe>`,
  };
}

/** The last text of each file is a block that shows. All the other steps lie hidden between those. */
function blocksOf({ steps, seed, file, visit }: Scenario): string[] {
  const last = lastByPath(steps);
  const blocks: string[] = [];
  let hidden: Step[] = [];
  const flush = (settings?: Partial<Scenario>) => {
    const notation = printScenario({ ...settings, steps: hidden });
    if (notation) blocks.push(pre(" hidden", notation));
    hidden = [];
  };
  for (const step of steps) {
    const isShown = step.kind === "write" && typeof step.content === "string" && !isBookkeeping(step.path);
    if (isShown && last.get(step.path) === step) {
      flush();
      const isPlain = standsAsItIs(step);
      blocks.push(
        isPlain
          ? pre(` data-file="${escaped(step.path)}"`, String(step.content))
          : pre("", printScenario({ steps: [step] })),
      );
    } else {
      // A page is read for years, and need not say that a later release words an answer differently.
      hidden.push(step.kind === "run" ? { ...step, digest: undefined } : step);
    }
  }
  flush({ seed, file, visit });
  return blocks;
}

/** A block gives its file one final newline, which changes nothing after a configuration's last brace. */
function standsAsItIs({ path, content }: Write): boolean {
  const text = String(content);
  const whole = isConfiguration(path) && text.endsWith("}") ? `${text}\n` : text;
  return !FRAGILE.test(path + text) && `${tidied(text)}\n` === whole;
}

/** In Markdown, a blank line would end the HTML. */
function pre(attributes: string, text: string): string {
  const body = escaped(text.replace(/\n$/, ""), /[&<]/g).replace(/\n([ \t]*)(?=\n)/g, "&#10;$1");
  return `<pre${attributes}>${body && `\n${body}\n`}</pre>`;
}

function escaped(text: string, special = /[&<>"\n]/g): string {
  const names: Record<string, string> = { "&": "amp", "<": "lt", ">": "gt", '"': "quot", "\n": "#10" };
  return text.replace(special, (character) => `&${names[character]};`);
}
