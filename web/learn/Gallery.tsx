// A searchable list of pieces that have no task, and a page for each: the examples, or the errors.
import { type Signal, signal, useSignal } from "@preact/signals";
import { type Piece, plainTitle, type Section, scenarioAfter, summaryOf } from "../../wasm/js/course/piece.js";
import { playground } from "../share/playground.js";
import { scenarioOf } from "../store/scenario-of.js";
import { Markdown } from "../ui/Markdown.js";
import { once } from "../ui/once.js";
import { Prose } from "../ui/Prose.js";
import type { Page } from "../ui/pages.js";
import { addressOf } from "../ui/route.js";
import { entryOfPiece } from "./entries.js";
import { Finder } from "./Finder.js";
import { Guide } from "./Guide.js";
import { Heading } from "./Heading.js";
import { Progress } from "./progress.js";
import { Sandbox } from "./sandbox.js";

/** What differs from one gallery to the next. */
interface Gallery {
  area: "examples" | "errors";
  title: string;
  noun: string;
  lede: string;
  placeholder: string;
  /** The button of a variation. */
  verb: string;
  pieces: Piece[];
  /** The plan that each starts on, by its slug. */
  answers: Record<string, string>;
}

/** Gives the list for an empty slug, and undefined for one that names no piece. */
export function galleryOf(gallery: Gallery): (slug: string) => Page | undefined {
  const progress = new Progress(gallery.area);
  // It outlives the list, so that Back from a piece shows the same results.
  const query = signal("");
  return (slug) => {
    if (!slug) return { title: gallery.title, view: <List key={gallery.area} gallery={gallery} query={query} /> };
    const example = gallery.pieces.find((piece) => piece.slug === slug);
    if (!example) return undefined;
    const sandbox = new Sandbox(example, progress, gallery.answers[slug]);
    // On a narrow screen an example opens on its plan, and an error on what it means.
    if (gallery.area === "errors") sandbox.reading.value = true;
    else sandbox.store.layout.codeInFront.value = false;
    return {
      title: plainTitle(example),
      view: <Example gallery={gallery} example={example} sandbox={sandbox} />,
      store: sandbox.store,
      leave: () => sandbox.leave(),
    };
  };
}

function List({ gallery, query }: { gallery: Gallery; query: Signal<string> }) {
  const { area, title, lede, noun, placeholder, pieces } = gallery;
  return (
    <main class="page">
      <div class="sheet cards">
        <Heading>{title}</Heading>
        <p class="lede">{lede}</p>
        <Finder
          noun={noun}
          placeholder={placeholder}
          query={query}
          items={pieces}
          entryOf={(piece) => entryOfPiece(area, piece)}
        >
          {(example) => (
            <>
              <strong>
                <Prose text={example.title} />
              </strong>
              <p>
                <Prose text={summaryOf(example)} />
              </p>
            </>
          )}
        </Finder>
      </div>
    </main>
  );
}

function Example({ gallery, example, sandbox }: { gallery: Gallery; example: Piece; sandbox: Sandbox }) {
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
      noun={gallery.noun}
      addressOf={(slug) => addressOf(gallery.area, slug)}
      pieces={gallery.pieces}
      piece={example}
      sandbox={sandbox}
      brief={<Markdown tokens={(tried.value ?? example.lead).text.slice(0, 1)} />}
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
            {gallery.verb}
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
