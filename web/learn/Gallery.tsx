// The gallery: the searchable list of examples, and a page for each.

import files from "folder:web/learn/examples";
import { signal, useSignal } from "@preact/signals";
import {
  type Piece,
  plainTitle,
  readPieces,
  type Section,
  scenarioAfter,
  summaryOf,
  textsOf,
} from "../../wasm/js/course/piece.js";
import { playground } from "../share/playground.js";
import { scenarioOf } from "../store/scenario-of.js";
import { Markdown } from "../ui/Markdown.js";
import { once } from "../ui/once.js";
import { Prose } from "../ui/Prose.js";
import type { Page } from "../ui/pages.js";
import { addressOf } from "../ui/route.js";
import { Finder } from "./Finder.js";
import { Guide } from "./Guide.js";
import { Heading } from "./Heading.js";
import { Progress } from "./progress.js";
import { Sandbox } from "./sandbox.js";

const examples = readPieces(files);
const progress = new Progress("examples");
/** It outlives the list, so that Back from an example shows the same results. */
const query = signal("");

/** The list for an empty slug, and undefined for one that names no example. */
export function pageOf(slug: string): Page | undefined {
  if (!slug) return { title: "Examples", view: <List /> };
  const example = examples.find((piece) => piece.slug === slug);
  if (!example) return undefined;
  const sandbox = new Sandbox(example, progress);
  sandbox.store.layout.codeInFront.value = false;
  return {
    title: plainTitle(example),
    view: <Example example={example} sandbox={sandbox} />,
    store: sandbox.store,
    leave: () => sandbox.leave(),
  };
}

function List() {
  return (
    <main class="page">
      <div class="sheet cards">
        <Heading>Examples</Heading>
        <p class="lede">Each opens with its plan, ready to edit. Your own work stays as it is.</p>
        <Finder
          noun="example"
          placeholder="A topic, a resource type or an error"
          query={query}
          items={examples}
          fieldsOf={textsOf}
          addressOf={({ slug }) => addressOf("examples", slug)}
        >
          {(example) => (
            <>
              <strong>
                <Prose text={example.title} />
              </strong>
              <Markdown tokens={summaryOf(example)} />
            </>
          )}
        </Finder>
      </div>
    </main>
  );
}

function Example({ example, sandbox }: { example: Piece; sandbox: Sandbox }) {
  const { store, reading } = sandbox;
  const tried = useSignal<Section | undefined>(undefined);
  const attempt = (section: Section) => {
    sandbox.replace(scenarioAfter(example, section), "That replaced your edits.");
    store.layout.codeInFront.value = false;
    reading.value = false;
    tried.value = section;
  };
  const keep = () => playground().openScenario(scenarioOf(store));
  return (
    <Guide
      area="examples"
      pieces={examples}
      piece={example}
      sandbox={sandbox}
      brief={<Markdown tokens={tried.value?.text.slice(0, 1) ?? summaryOf(example)} />}
      onReset={() => (tried.value = undefined)}
      exit={
        <button type="button" class="button primary" onClick={() => (reading.value = false)}>
          Go to the plan
        </button>
      }
    >
      <Markdown tokens={example.lead.text} />
      {example.sections.map((section) => (
        <section key={section.heading} class="variation" aria-label={section.heading}>
          <h3>
            <Prose text={section.heading} />
          </h3>
          <Markdown tokens={section.text} />
          <button
            type="button"
            class="button"
            aria-current={section === tried.value}
            onClick={once(() => attempt(section))}
          >
            Try it
          </button>
        </section>
      ))}
      <p class="variation">
        <button type="button" class="link" title="Your other work stays saved" onClick={once(keep)}>
          Copy to the playground
        </button>
      </p>
    </Guide>
  );
}
